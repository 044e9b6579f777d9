"""From a file to mined rules."""

from ..mining.miner import mine
from ..mining.settings import MiningSettings
from ..reading import ReadSettings, read_without_warning
from ..screening import ScreenStepSettings, screen_if_asked
from ..taxonomy.regrouping import RegroupSettings, regroup
from .step import Step

READ = Step("read", None, ReadSettings, read_without_warning)
REGROUP = Step("regroup", READ, RegroupSettings, regroup)
SCREEN = Step("screen", REGROUP, ScreenStepSettings, screen_if_asked)
MINE = Step("mine", SCREEN, MiningSettings, mine, lambda rules: vars(rules.thresholds))

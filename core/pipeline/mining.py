"""From a file to mined rules."""

from ..mining.miner import mine
from ..mining.settings import MiningSettings
from ..reading import ReadSettings, read
from ..taxonomy.regrouping import RegroupSettings, regroup
from .step import Step

READ = Step("read", None, ReadSettings, read)
REGROUP = Step("regroup", READ, RegroupSettings, regroup)
MINE = Step("mine", REGROUP, MiningSettings, mine, lambda rules: vars(rules.thresholds))

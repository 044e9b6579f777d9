"""Run the cells of the notebook that is named as Jupyter would, and print what each shows."""

import ast
import json
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.ps1 = ""  # as at a prompt
    names = {}
    for cell in json.loads(Path(sys.argv[1]).read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            *before, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(before, []), cell["id"], "exec"), names)
            shown = eval(compile(ast.Expression(last.value), cell["id"], "eval"), names)
            print(shown.to_json() if hasattr(shown, "add_trace") else shown._repr_html_())

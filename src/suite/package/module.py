"""Runs the working folder as a Python package, for a program whose imports are relative."""

import os
import runpy
import sys
from types import ModuleType

NAME = "_program"

package = sys.modules[NAME] = ModuleType(NAME)
package.__path__ = [os.getcwd()]
package.__package__ = NAME
with open("__init__.py", "rb") as file:
    exec(compile(file.read(), "__init__.py", "exec"), vars(package))
runpy.run_module(f"{NAME}.__main__", run_name="__main__", alter_sys=True)

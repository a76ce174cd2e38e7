"""The method in one picture, and our scores beside the paper's."""

from kbvec.ui.shell import enter

view = enter("kbvec")

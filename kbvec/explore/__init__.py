"""Maps, explanations and figures, shared by the app and the notebooks.

```python
words = explore.choose_words(model, ["brave", "cheap"])
word_map = explore.make_map(explore.stages(model, alpha=4), words)
explore.map_panels(word_map)
```
"""

from kbvec.explore.answers import question_groups
from kbvec.explore.changes import (
    compare_neighbors,
    item_changes,
    rank_changes,
    similarities,
    stages,
)
from kbvec.explore.explanation import connection, explain
from kbvec.explore.figures.interactive import map_animation, map_panels, rating_scatter
from kbvec.explore.figures.palette import STAGE_COLORS
from kbvec.explore.figures.scores import score_plot, static_score_plot
from kbvec.explore.figures.static import static_heat_map, static_map, to_svg
from kbvec.explore.maps import WordMap, make_map
from kbvec.explore.word_sets import THEMES, WordSet, choose_words

__all__ = [
    "STAGE_COLORS",
    "THEMES",
    "WordMap",
    "WordSet",
    "choose_words",
    "compare_neighbors",
    "connection",
    "explain",
    "item_changes",
    "make_map",
    "map_animation",
    "map_panels",
    "question_groups",
    "rank_changes",
    "rating_scatter",
    "score_plot",
    "similarities",
    "stages",
    "static_heat_map",
    "static_map",
    "static_score_plot",
    "to_svg",
]

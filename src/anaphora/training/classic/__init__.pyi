from ._recipe import CLASSIC_RECIPES as CLASSIC_RECIPES, ClassicRecipe as ClassicRecipe
from ._run import train as train

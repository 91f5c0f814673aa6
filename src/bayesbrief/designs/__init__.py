"""Layouts of a study, and the linear predictor that they share. Only these modules know a layout."""

from bayesbrief.designs.groups import Groups
from bayesbrief.designs.one_sample import OneSample
from bayesbrief.designs.pairs import Pairs
from bayesbrief.designs.regression import Regression
from bayesbrief.designs.slopes import Slopes

DESIGNS = (Groups, Pairs, OneSample, Slopes, Regression)

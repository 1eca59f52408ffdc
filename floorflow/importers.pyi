from importers import *

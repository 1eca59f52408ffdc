"""An outpatient clinic: its drawings, the script that draws them, and a model."""

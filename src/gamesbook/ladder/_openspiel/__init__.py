"""What `from_openspiel` needs. These modules import OpenSpiel, so nothing else may import them at its top."""

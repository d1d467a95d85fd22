"""The reach protocol, and the plots and reports built on it."""

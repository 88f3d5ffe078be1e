"""The OmegaT plugin, as it is built from plugins/omegat, and its installer."""

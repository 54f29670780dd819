"""The public data of the HPN-DREAM challenge (Synapse syn1720047) and of the 2017 study."""

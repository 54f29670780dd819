"""The HPN-DREAM challenge (Synapse syn1720047; Hill et al. 2016) and the study of Hill, Nesser et al. 2017."""

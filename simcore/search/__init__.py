"""Rating moves by play-outs on sampled deals, for any game that can sample its hidden cards."""

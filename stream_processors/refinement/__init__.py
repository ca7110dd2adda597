"""Rewords a rule-based demonstration with a vision-language model. The recorded actions stay as they are."""

"""Looks up on trusted sites what agents asked for and didn't find."""

"""What each command does, apart from its flags and its printing. None asks which backend it runs on."""

"""UI logs, as task-mining tools write them: a CSV file with a row for each input, and no pixels."""

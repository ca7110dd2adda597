"""Finds recorded tasks by their hard paraphrases: `python -m benchmarks.paraphrases CORPUS WORK`.

CORPUS comes from `python -m benchmarks.corpus`. WORK keeps the store, and reuses what it holds.
"""

import argparse
from contextlib import closing
from pathlib import Path

from benchmarks.demonstrations import learn
from deskwise.runtime.stores import open_retriever
from deskwise.serving.retrieval.requests import SearchRequest
from deskwise.settings import load_settings
from tests.desktop import TASKS


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.paraphrases", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    ids = learn(options.corpus, options.work / "home")
    with closing(open_retriever(load_settings(home=options.work / "home"))) as retriever:

        def found(task, **request):
            return [hit.id for hit in retriever.search(SearchRequest(query=task.query, app=task.app, **request))]

        for language, english in (("English", True), ("Chinese", False)):
            tasks = [(TASKS[name], key) for name, key in ids.items() if TASKS[name].query.isascii() == english]
            first = sum(found(task, min_score=0)[:1] == [key] for task, key in tasks)
            served = [(found(task), key) for task, key in tasks]
            right, silent = sum(key in hits for hits, key in served), sum(not hits for hits, _ in served)
            print(f"{language}: {len(tasks)} tasks, first {first}; by default served {right}, silent {silent}")


if __name__ == "__main__":
    main()

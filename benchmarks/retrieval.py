"""Recall and abstention on sets of help documents, beside UFO's method and BM25.

python -m benchmarks.retrieval DATA [--model NAME] [--brief] [--no-peers]

DATA has a folder for each set, with corpus.jsonl (id, application, request, guidance) and queries.jsonl (query,
application, relevant, kind).
"""

import argparse
import json
import math
import re
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np

from deskwise.hosting.knowledge import open_sink
from deskwise.producers.importers.ufo_help import read_json_help
from deskwise.serving.retrieval.requests import SearchRequest
from deskwise.serving.retrieval.retriever import Retriever
from deskwise.settings import load_settings
from deskwise.sinks.embeddings import BASE_MODEL, load_embedder
from deskwise.sinks.model_choice import ModelChoice

UFO_MODEL = "sentence-transformers/all-mpnet-base-v2"
POOLINGS = ("none", "max", "mean", "weighted")

embedder = cache(load_embedder)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def recall(queries, rankings, k):
    pairs = zip(queries, rankings, strict=True)
    return mean(len({*ids[:k]} & {*q["relevant"]}) / len(q["relevant"]) for q, ids in pairs if q["relevant"])


def by_scores(corpus, queries, scores):
    """The ids of each query's application, best first."""
    return [
        [corpus[n]["id"] for n in np.argsort(-row) if query["application"] in (None, corpus[n]["application"])]
        for query, row in zip(queries, scores, strict=True)
    ]


def ufo(corpus, queries):
    embed = embedder(UFO_MODEL).embed
    return by_scores(corpus, queries, embed([q["query"] for q in queries]) @ embed([d["request"] for d in corpus]).T)


def words(text):
    runs = re.findall(r"[\u4e00-\u9fff]+", text)
    return re.findall("[a-z0-9]+", text.lower()) + [
        run[n : n + size] for run in runs for size in (1, 2) for n in range(len(run) - size + 1)
    ]


def bm25(corpus, queries, k1=1.5, b=0.75):
    bags = [Counter(words(" ".join([each["request"], *each["guidance"]]))) for each in corpus]
    lengths = np.array([bag.total() for bag in bags])
    scores = np.zeros((len(queries), len(corpus)))
    for row, query in zip(scores, queries, strict=True):
        for word in words(query["query"]):
            counts = np.array([bag[word] for bag in bags])
            having = np.count_nonzero(counts)
            rarity = math.log(1 + (len(bags) - having + 0.5) / (having + 0.5))
            row += rarity * counts / (counts + k1 * (1 - b + b * lengths / lengths.mean()))
    return by_scores(corpus, queries, scores)


def deskwise(store, queries, pooling="coverage", **request):
    retriever = Retriever(store, ModelChoice(store, load=embedder), load_settings(pooling=pooling))
    requests = [SearchRequest(query=q["query"], app=q["application"], **request) for q in queries]
    return [[hit.sources[0].ref for hit in retriever.search(each)] for each in requests]


def print_recall(name, queries, rankings):
    halves = [" / ".join(f"{recall(queries[n::2], rankings[n::2], k):.3f}" for n in (0, 1)) for k in (1, 5)]
    whole = [f"{recall(queries, rankings, k):.3f}" for k in (1, 5)]
    print(f"  {name:<22} Recall@1 {whole[0]} (halves {halves[0]})   Recall@5 {whole[1]} (halves {halves[1]})")


def print_abstention(queries, unfiltered, served):
    cases = list(zip(queries, unfiltered, served, strict=True))
    right = [(q, ids) for q, best, ids in cases if best and best[0] in q["relevant"]]
    shares = {"right answers kept": [bool({*ids} & {*q["relevant"]}) for q, ids in right]}
    for kind in ("off-topic", "removed"):
        shares[f"silent on {kind}"] = [not ids for q, _, ids in cases if q["kind"] == kind]
    figures = [f"{name} {sum(each)}/{len(each)} = {mean(each):.2f}" for name, each in shares.items() if each]
    print("  default threshold:", ", ".join(figures))


def measure(folder, store, brief, peers):
    corpus, queries = read_lines(folder / "corpus.jsonl"), read_lines(folder / "queries.jsonl")
    print(f"{folder.name}: {len(corpus)} documents, {len(queries)} queries")
    unfiltered = deskwise(store, queries, min_score=0)
    print_recall("Deskwise", queries, unfiltered)
    if not brief:
        for pooling in POOLINGS:
            print_recall(f"  pooling {pooling}", queries, deskwise(store, queries, pooling, min_score=0))
        for mode in ("semantic", "exact"):
            print_recall(f"  {mode} only", queries, deskwise(store, queries, min_score=0, mode=mode))
    if peers:
        print_recall("UFO's method", queries, ufo(corpus, queries))
        print_recall("BM25", queries, bm25(corpus, queries))
    print_abstention(queries, unfiltered, deskwise(store, queries))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=BASE_MODEL)
    parser.add_argument("--brief", action="store_true", help="only the default configuration")
    parser.add_argument("--no-peers", action="store_true", help="leave out UFO's method, which needs torch, and BM25")
    arguments = parser.parse_args()
    for corpus in sorted(arguments.data.glob("*/corpus.jsonl")):
        with tempfile.TemporaryDirectory() as home:
            sink = open_sink(load_settings(home=home, embedding_model=arguments.model))
            sink.apply([found.document for found in read_json_help(corpus, None)])
            measure(corpus.parent, sink.store, arguments.brief, not arguments.no_peers)
            sink.close()


if __name__ == "__main__":
    main()

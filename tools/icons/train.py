"""Trains the network that names icons, and writes it into the package.

    pip install torch onnx resvg-py
    python -m tools.icons.train DOWNLOAD_FOLDER

Needs npm, apt-get and the DejaVu, URW and Noto CJK fonts. It is seeded, and takes about 15 minutes of one core.
"""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import nn

from deskwise.screen.sources.pixels.icons import MODEL, NAMED, SIDE, Look
from tools.icons import samples
from tools.icons.icon_sets import HELD_OUT, VOCABULARY, Drawing, drawings

CLASSES = [*(look.value for look in Look), *VOCABULARY]
_MARKS = [look for look in Look if look not in (Look.TEXT, Look.OTHER)]
_BATCH = 128
_SEED = 7


def network() -> nn.Sequential:
    def stage(before: int, after: int) -> list[nn.Module]:
        return [nn.Conv2d(before, after, 3, padding=1, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)]

    return nn.Sequential(
        nn.Conv2d(1, 24, 4, stride=2, padding=1, bias=False), nn.BatchNorm2d(24), nn.ReLU(inplace=True),
        *stage(24, 32), nn.MaxPool2d(2), *stage(32, 64), *stage(64, 64), nn.MaxPool2d(2), *stage(64, 96),
        nn.Flatten(), nn.Dropout(0.15), nn.Linear(96 * (SIDE // 8) ** 2, 192), nn.ReLU(), nn.Linear(192, len(CLASSES)),
    )  # fmt: skip


def draw(icons: list[Drawing], count: int, chance: random.Random) -> tuple[torch.Tensor, torch.Tensor]:
    """Each class, and within it each set, is as likely as another."""
    pictures = defaultdict(lambda: defaultdict(list))
    for icon in icons:
        pictures[icon.label][icon.family].append(icon.picture)
    inputs, labels = [], []
    for kind in chance.choices(("named", "other", "text", "mark", "arrow"), (56, 22, 13, 8, 1), k=count):
        if kind == "text":
            label, picture = Look.TEXT, samples.text(chance)
        elif kind == "mark":
            picture = samples.mark(label := chance.choice(_MARKS), chance)
        elif kind == "arrow":
            label, picture = "Drop-down arrow", samples.triangle(chance)
        else:
            label = chance.choice(list(VOCABULARY)) if kind == "named" else Look.OTHER
            picture = chance.choice(chance.choice(list(pictures[label].values())))
            picture = samples.restyled(picture, chance, may_frame=label != "Confirm")  # That would be a check box.
        inputs.append(samples.shown(picture, chance, resize=kind != "text"))
        labels.append(CLASSES.index(label))
    return torch.from_numpy(np.stack(inputs)[:, None]), torch.tensor(labels)


def fit(model: nn.Module, inputs: torch.Tensor, labels: torch.Tensor, steps: int) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.15)
    for _ in range(steps):
        chosen = torch.randint(len(labels), (_BATCH,))
        warp = torch.eye(2, 3) + torch.randn(_BATCH, 2, 3) * 0.035
        grid = nn.functional.affine_grid(warp, [_BATCH, 1, SIDE, SIDE], align_corners=False)
        batch = nn.functional.grid_sample(inputs[chosen] / 255, grid, align_corners=False)
        loss = nn.functional.cross_entropy(model(batch), labels[chosen], label_smoothing=0.02)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def report(model: nn.Module, icons: list[Drawing], chance: random.Random) -> None:
    inputs = np.stack([samples.shown(icon.picture, chance) for icon in icons])[:, None]
    with torch.no_grad():
        sureness, best = model(torch.from_numpy(inputs) / 255).max(dim=1)
    truth = torch.tensor([CLASSES.index(icon.label) for icon in icons])
    stated, known = (sureness >= NAMED) & (best >= len(Look)), truth >= len(Look)
    for title, among in (("in the vocabulary", known), ("outside it", ~known)):
        right, wrong = (float((stated & hit)[among].float().mean()) for hit in (best == truth, best != truth))
        print(f"{int(among.sum())} held-out icons {title}: {right:.1%} named rightly, {wrong:.1%} wrongly")


def export(model: nn.Module) -> None:
    example, axes = (torch.zeros(1, 1, SIDE, SIDE),), {"x": {0: "count"}}
    torch.onnx.export(model, example, MODEL, input_names=["x"], dynamic_axes=axes, dynamo=False)
    saved = onnx.load(MODEL)
    classes = {name: VOCABULARY.get(name, {}).get("aliases", []) for name in CLASSES}
    onnx.helper.set_model_props(saved, {"classes": json.dumps(classes)})
    onnx.save(saved, MODEL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("downloads", type=Path)
    parser.add_argument("--samples", type=int, default=200_000)
    parser.add_argument("--steps", type=int, default=14_000)
    options = parser.parse_args()
    torch.manual_seed(_SEED)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    chance, icons = random.Random(_SEED), drawings(options.downloads, _SEED)
    model = network().to(memory_format=torch.channels_last)
    fit(model, *draw([icon for icon in icons if icon.family not in HELD_OUT], options.samples, chance), options.steps)
    model.append(nn.Softmax(dim=1)).eval()
    export(model)
    report(model, [icon for icon in icons if icon.family in HELD_OUT], chance)


if __name__ == "__main__":
    main()

"""The sharpest of ten frames a second, cropped by Otsu's threshold, in OpenCV.

Run as `python -m bench.speed.peers.keyframes VIDEO OUT_DIR`.
"""

import sys
from collections.abc import Iterator
from itertools import count, groupby
from pathlib import Path

import cv2
from cv2.typing import MatLike

CANDIDATES_PER_SECOND = 10


def candidates(video: Path) -> Iterator[tuple[int, float, MatLike]]:
    """Each with its second and its sharpness."""
    capture = cv2.VideoCapture(str(video))
    rate = capture.get(cv2.CAP_PROP_FPS)
    for number in count():
        if not capture.grab():
            return
        if number % max(1, round(rate / CANDIDATES_PER_SECOND)) == 0:
            frame = capture.retrieve()[1]
            grey = cv2.cvtColor(cv2.resize(frame, None, fx=0.5, fy=0.5), cv2.COLOR_BGR2GRAY)
            yield int(number / rate), cv2.norm(cv2.Laplacian(grey, cv2.CV_16S)), frame


def main(video: Path, out: Path) -> None:
    out.mkdir()
    for second, own in groupby(candidates(video), lambda candidate: candidate[0]):
        frame = max(own, key=lambda candidate: candidate[1])[2]
        grey = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (5, 5), 0)
        mask = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
        if outlines := cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(max(outlines, key=cv2.contourArea))
            cv2.imwrite(str(out / f"{second}.jpg"), frame[top : top + height, left : left + width])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

FROM python:3.11-slim

# One of PyTorch's builds: cpu, or a CUDA one such as cu130. That brings its own CUDA libraries.
ARG ACCELERATOR=cpu

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /source
COPY constraints.txt .
# The constraints pin the versions.
# hadolint ignore=DL3013
RUN pip install --constraint constraints.txt \
      --index-url "https://download.pytorch.org/whl/${ACCELERATOR}" --extra-index-url https://pypi.org/simple \
      torch torchvision

COPY pyproject.toml README.md ./
COPY bench bench
COPY conf conf
COPY tasks tasks
RUN pip install --constraint constraints.txt . \
    && useradd --uid 1000 --create-home bench \
    && install --directory --mode 1777 /data /cache /work /work/outputs

# All that is written lies in the volumes, so that --user can name any user.
ENV BENCH_DATA=/data BENCH_CACHE=/cache/derived HF_HOME=/cache/huggingface \
    NUMBA_CACHE_DIR=/cache/numba MPLCONFIGDIR=/cache/matplotlib TORCHINDUCTOR_CACHE_DIR=/cache/inductor USER=bench
USER 1000
WORKDIR /work
VOLUME ["/data", "/cache", "/work/outputs"]
ENTRYPOINT ["python", "-m", "bench"]
CMD ["--help"]

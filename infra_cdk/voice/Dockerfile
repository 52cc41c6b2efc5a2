# The voice function. infra_cdk/bundle.py puts the sources and the locked requirements beside this file.
FROM public.ecr.aws/lambda/python:3.13

ARG BANYAN_HUB_MIRROR=https://huggingface.co
ARG WHISPER_MODEL=base
ENV BANYAN_CACHE_DIR=/opt/banyan BANYAN_WHISPER_MODEL=${WHISPER_MODEL}

WORKDIR ${LAMBDA_TASK_ROOT}
COPY requirements.txt pins.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt --constraint pins.txt
COPY src/ ./
# The image carries its models, because a function's disk does not outlast it.
RUN python -m banyan_app.speech \
    && python -m compileall -q --invalidation-mode=unchecked-hash banyan banyan_app "${BANYAN_CACHE_DIR}"

CMD ["banyan_app.handlers.voice.handler"]

# The voice function. infra_cdk/bundle.py puts the sources and the locked requirements beside this file.
FROM public.ecr.aws/lambda/python:3.13

WORKDIR ${LAMBDA_TASK_ROOT}
COPY requirements.txt pins.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt --constraint pins.txt
COPY src/ ./
RUN python -m compileall -q --invalidation-mode=unchecked-hash banyan banyan_app

CMD ["banyan_app.handlers.voice.handler"]

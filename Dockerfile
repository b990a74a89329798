FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 LOGITWEB_DATA_DIR=/data
# For printed figures: a face like Arial, and Chinese, Japanese and Korean.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-liberation fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home --uid 10001 logitweb \
    && install -d -o logitweb -m 700 /data

USER logitweb
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["logitweb"]
CMD ["start", "--host", "0.0.0.0", "--no-browser"]

"""Summarizes many replicas' logs where Spark's executors can read them.

Usage: spark-submit spark.py FOLDERS OUT

FOLDERS lists one folder of logs on each line. `gclens fleet --merge OUT/part-*` then ranks them.
"""

import os
import sys

from pyspark import SparkContext


def main(folders: str, out: str) -> None:
    with SparkContext(appName="gclens fleet") as spark:
        command = r"xargs --no-run-if-empty --delimiter '\n' gclens fleet --summaries"
        # The command gets no environment but this.
        env = {"PATH": os.environ["PATH"]}
        spark.textFile(folders).pipe(command, env, checkCode=True).saveAsTextFile(out)


if __name__ == "__main__":
    main(*sys.argv[1:])

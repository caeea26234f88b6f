from prometheus_client import Counter

RESULTS = Counter(
    "tensortutor_submissions", "Submissions that left the queue, by verdict.", ["result"]
)

"""Counts, inside the database itself, how often each submission is given a result."""

from sqlalchemy import text

_NOTE = "INSERT INTO results_written VALUES (NEW.id);"
_ON_RESULT = "CREATE TRIGGER note_result AFTER UPDATE OF report_json ON submissions FOR EACH ROW"
_TRIGGER = {
    "sqlite": [f"{_ON_RESULT} BEGIN {_NOTE} END"],
    "postgresql": [
        "CREATE FUNCTION note_result() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN {_NOTE} RETURN NULL; END $$",
        f"{_ON_RESULT} EXECUTE FUNCTION note_result()",
    ],
}


def watch_results(db):
    db.execute(text("CREATE TABLE results_written (submission_id INTEGER)"))
    for statement in _TRIGGER[db.get_bind().dialect.name]:
        db.execute(text(statement))
    db.commit()


def results_written(db):
    """A submission's id for each time that it got a result, sorted."""
    ids = db.scalars(text("SELECT submission_id FROM results_written ORDER BY 1")).all()
    db.rollback()
    return ids

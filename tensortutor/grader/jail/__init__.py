"""All of the confinement.

Outside (no torch): `nursery` starts the zygote and keeps jails ready, `process` talks to one jail
and times it, `import_service` serves it modules, `proof` checks that it holds.
Inside: `zygote` forks, `confine` locks the fork in, `channel` and `importer` reach the supervisor.
"""

from hqbot.asks import questions, status_file
from hqbot.asks.reading import Reading
from hqbot.gate import in_force
from hqbot.projects.home import Folder


def scan(folder: Folder, patience: status_file.Patience = "skip") -> Reading:
    """Take in what the folder's documents say now. It costs two stats when they are unchanged."""
    reading = questions.sync(folder, patience)
    in_force.sync(folder)
    return reading

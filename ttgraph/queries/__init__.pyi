from .approved import ApprovedQueries as ApprovedQueries
from .drafting import draft_project as draft_project
from .ladder import Ladder as Ladder
from .ladder import Origin as Origin
from .lock_entry import antecedents as antecedents
from .lockfile import LockFile as LockFile
from .model.attempt import Attempt as Attempt
from .standing import Standing as Standing

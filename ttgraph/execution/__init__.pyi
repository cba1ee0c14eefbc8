from .execution import Execution as Execution
from .execution import Outcome as Outcome
from .probing import CheckedOnce as CheckedOnce
from .wording import dated as dated
from .wording import say as say

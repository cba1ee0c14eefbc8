from .why.asking import Asker as Asker
from .why.asking import key_of as key_of
from .why.explaining import explain_change as explain_change
from .why.explanation import Explanation as Explanation

from .why.asking import Asker as Asker
from .why.explaining import explain_change as explain_change
from .why.explanation import Explanation as Explanation

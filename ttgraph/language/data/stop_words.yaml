# Words that say nothing about a subject, in normalised form (lower case, Simplified script).
en: >-
  a about above after again against all also am an and any are aren't as at be because been before
  being below between both but by can can't cannot could couldn't did didn't do does doesn't doing
  don't down during each few for from further had hadn't has hasn't have haven't having he he'd he'll
  he's her here here's hers herself him himself his how how's i i'd i'll i'm i've if in into is isn't
  it it'll it's its itself just let's me might more most must my myself no nor not of off on once
  only or other ought our ours ourselves out over own please same shall she she'd she'll she's should
  shouldn't so some such than that that's the their theirs them themselves then there there's these
  they they'd they'll they're they've this those through to too under until up us very was wasn't we
  we'd we'll we're we've were weren't what what's when when's where where's which while who who's
  whom whose why will with won't would wouldn't you you'd you'll you're you've your yours yourself
  yourselves
zh: >-
  的 地 得 了 着 过 吗 呢 吧 啊 呀 哦 嗯 啦 嘛 么 哈 之 所 等 们
  我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 自己 大家
  这 那 这个 那个 这些 那些 这样 那样 这么 那么 这里 那里 这儿 那儿 这种 那种 其 此 该 某 每 各
  什么 怎么 怎样 怎么样 如何 为什么 为何 哪 哪个 哪些 哪里 哪儿 哪种 谁 多少 几 啥 是否 是不是 有没有
  是 有 在 和 与 及 以及 或 或者 还是 而 而且 并 并且 但 但是 不过 可是 然后 因为 所以 如果 虽然 因此
  也 都 就 还 又 再 才 很 太 更 最 挺 非常 比较 真 真的 已经 正在 曾 曾经 还有 就是 也是 只 只是
  把 被 给 对 从 向 到 于 为 以 让 跟 同 比 用 由 关于 对于 为了 上 下 中 里 时
  不 没 没有 会 能 可以 可能 要 应该 请 请问 来 去
  一 个 些 一个 一些 一下 一点 一种 一次 的话

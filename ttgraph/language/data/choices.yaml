# Words that add nothing to a reply which picks one of several options.
fillers: [one, option, number, choice, reading, please, mean, meant, use, take, pick, want, thanks,
  个, 项, 种, 选, 选择, 选项, 指, 用, 要, 请, 吧]

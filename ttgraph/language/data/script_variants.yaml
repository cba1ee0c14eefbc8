# Traditional spellings that OpenCC leaves as they are. Each pair has one length.
妳: 你
甚么: 什么
麽: 么
牠: 它

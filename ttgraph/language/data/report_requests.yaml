# Words of a message that asks for a report. Lower case, Simplified script.
calling_off: >-
  do not, don't, dont, never, no need, stop, cancel, hold off, not yet, 不要, 不用, 不必, 无需, 先别, 别生成,
  别做, 别跑, 别填, 取消, 暂不
leaving_out: not, no, except, without, but, other than, 除, 不含, 以外, 之外, 非
courtesy: >-
  please, thanks, thank you, could you, can you, would you, will you, i need, i want, i'd like, i would like,
  let's, give, get, send, show, put together, write up, write, out, up, draft, do, again, rerun, redo, now,
  only, just, version, format, file, document, copy, export, save, output, period, for me, 请, 帮我, 帮忙, 给我,
  麻烦, 谢谢, 一下, 一份, 重新, 再, 只要, 只看, 仅, 只, 格式, 文件, 导出, 输出, 保存, 为, 成, 做, 出, 写, 要, 用, 版, 把
formats: [pdf, docx, xlsx, pptx, html, md]
pdf: pdf
docx: word, docx
xlsx: excel, xlsx, spreadsheet, workbook
pptx: powerpoint, pptx, ppt, slides, deck, 幻灯片, 演示文稿
html: html, web page, 网页
md: markdown

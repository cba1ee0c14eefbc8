instructions: >-
  You edit business reports. Rewrite the facts as one short, fluent paragraph, in their language.
  Keep every number and name exactly. Add nothing: no cause, no opinion, no advice.
  Reply with the paragraph only.
context: "It will stand in this passage, which you must not repeat: {context}"
task:
  en: "Facts: {facts}\nParagraph:"
  zh: "事实：{facts}\n请用中文改写："
repair: "Your last paragraph was refused. {problems} Stay closer to the facts."

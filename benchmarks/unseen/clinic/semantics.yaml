# Business definitions for a group of clinics. Everything else comes from the schema.
version: 1
metrics:
  revenue:
    sql: SUM(charges.quantity * charges.unit_fee)
    aliases: [billings, billed, fees, 收入, 营业额]
    format: currency
  sessions:
    sql: SUM(charges.quantity)
    aliases: [sessions delivered, 治疗量]
  active patients:
    sql: COUNT(DISTINCT appointments.patient_id)
dimensions:
  specialty:
    sql: specialties.name
    aliases: [department, 科室]
    values: {Cardiology: [心内科], Dermatology: [皮肤科], Paediatrics: [儿科]}
  status:
    sql: appointments.status
    aliases: [状态]
    values: {cancelled: [取消], completed: [完成], no_show: [爽约]}
tables:
  appointments: {time: starts_at, aliases: [visit, 预约]}
  patients: {aliases: [患者]}
  doctors: {aliases: [physician, 医生]}
  clinics: {aliases: [site, 诊所]}
  treatments: {aliases: [治疗项目]}
columns:
  appointments.wait_minutes: {aliases: [waiting time, 等候时间]}

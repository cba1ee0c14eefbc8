"""Seeded rows for the businesses in this folder. Every name in them is made up."""

from datetime import datetime, timedelta
from itertools import product

FIRST = ["Amara", "Bruno", "Clara", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Ines", "Jonas"]
LAST = ["Okafor", "Lindqvist", "Moreau", "Tanaka", "Novak", "Haddad", "Weber", "Silva", "Doyle"]
PLACES = ["Alder", "Birch", "Cobalt", "Dunmore", "Elmwood", "Foxglove", "Granite", "Harbour"]


def moment(random, years=3):
    """A working hour in the years up to the end of 2025, more often a recent one."""
    back = int(random.random() ** 1.15 * 365 * years)
    return datetime(2025, 12, 31, 8) - timedelta(days=back, minutes=-random.randrange(600))


def after(start, days):
    return str(start + timedelta(days=days))


def trader(random):
    cities = {
        "Berlin": "Germany", "Munich": "Germany", "Lyon": "France", "Paris": "France",
        "Seattle": "USA", "Boston": "USA", "London": "UK", "Madrid": "Spain",
        "Recife": "Brazil", "Graz": "Austria", "Malmö": "Sweden", "Toronto": "Canada",
    }  # fmt: skip
    goods = {
        "Beverages": ["Jasmine Tea", "Amber Ale", "Cold Brew", "Pear Cider"],
        "Condiments": ["Plum Chutney", "Hot Mustard", "Maple Syrup", "Miso Paste"],
        "Confections": ["Almond Nougat", "Dark Truffles", "Butter Fudge", "Liquorice"],
        "Dairy Products": ["Aged Gouda", "Mozzarella", "Goat Curd", "Blue Stilton"],
        "Grains/Cereals": ["Rye Crackers", "Wild Rice", "Gnocchi", "Rolled Oats"],
        "Seafood": ["Smoked Salmon", "Crab Meat", "Pickled Herring", "Tiger Prawns"],
    }
    places = list(cities.items())
    named = [(name, kind) for kind, names in enumerate(goods.values(), 1) for name in names]
    products = [
        (n, name, random.randint(1, 8), kind, round(random.uniform(4, 90), 2),
         0 if n % 7 == 0 else random.randint(1, 120), random.choice([10, 20, 30]), n % 5 == 4)
        for n, (name, kind) in enumerate(named, 1)
    ]  # fmt: skip
    trades = ["Delicatessen", "Grocers", "Bistro", "Pantry", "Imports", "Provisions", "Larder"]
    customers = [
        (f"C{n:03}", f"{place} {trade}", f"{random.choice(FIRST)} {random.choice(LAST[7:])}",
         random.choice(["Owner", "Purchasing Manager", "Accounting Manager"]),
         *random.choice(places), f"555-01{n:02}" if n % 3 else None)
        for n, (place, trade) in enumerate(product(PLACES, trades), 1)
    ]  # fmt: skip
    titles = ["Vice President", "Sales Manager", *["Sales Representative"] * 5]
    employees = [
        (n, FIRST[n - 1], LAST[n - 1], title, f"{2018 + n // 2}-0{n}-15", *places[4 + n % 2 * 2],
         None if n == 1 else 1 if n < 5 else 2)
        for n, title in enumerate(titles, 1)
    ]  # fmt: skip
    orders, lines = [], []
    for n, at in enumerate(sorted(moment(random) for _ in range(700)), 10001):
        day = at.replace(hour=0, minute=0)
        buyer = customers[int(random.random() ** 2 * 52)]
        to = buyer[4:6] if random.random() < 0.9 else random.choice(places)
        shipped = after(day, random.randint(1, 18)) if random.random() < 0.96 else None
        orders.append(
            (n, buyer[0], random.randint(1, 7), str(day), after(day, 14), shipped,
             random.randint(1, 3), round(random.expovariate(1 / 70), 2), *to)
        )  # fmt: skip
        lines += [
            (n, item[0], round(item[4] * (1 if day.year == 2025 else 0.9), 2),
             random.randint(1, 60), random.choice([0, 0, 0, 0.05, 0.1, 0.2, 0.25]))
            for item in random.sample(products[:-1], random.randint(1, 4))
        ]  # fmt: skip
    return {
        "Categories": list(enumerate(goods, 1)),
        "Suppliers": [(n, f"{name} Farms", *places[n]) for n, name in enumerate(PLACES, 1)],
        "Shippers": list(enumerate(["Swift Express", "Atlas Cargo", "Northern Parcel"], 1)),
        "Products": products,
        "Customers": customers,
        "Employees": employees,
        "Orders": orders,
        "OrderDetails": lines,
    }


def rental(random):
    sites = {"Riverside": "North", "Old Mill": "North", "Airport": "South", "Docklands": "West"}
    kinds = {
        "Excavators": ["Digmaster 15", "Trenchpro 30"],
        "Generators": ["Voltbox 5", "Voltbox 12"],
        "Scaffolding": ["Skyframe Tower", "Skyframe Mini"],
        "Power Tools": ["Breaker X2", "Corecut 200", "Sandking"],
        "Pumps": ["Aquaflow 50", "Sludgemate"],
    }
    named = [(name, kind) for kind, names in enumerate(kinds.values(), 1) for name in names]
    models = [
        (n, name, ["Kestrel", "Brandt", "Torvald"][n % 3], kind, random.randint(20, 240),
         round(random.uniform(5, 900), 1))
        for n, (name, kind) in enumerate(named, 1)
    ]  # fmt: skip
    staff = [
        (n, f"{FIRST[-n]} {LAST[n]}", "Manager" if n < 5 else "Counter Clerk", n % 4 + 1, 14 + n)
        for n in range(1, 9)
    ]
    items = [
        (n, n % 11 + 1, n % 4 + 1, f"{random.randint(2019, 2022)}-06-01",
         random.randint(300, 20000), random.choice(["good", "good", "worn", "damaged"]))
        for n in range(1, 71)
    ]  # fmt: skip
    customers = [
        (n, first, last, random.choice(["Trade", "Trade", "DIY", "Public Sector"]),
         random.choice(["Leeds", "York", "Bristol", "Cardiff"]),
         f"c{n}@example.com" if n % 6 else None, n % 8 != 0, str(moment(random, 5)))
        for n, (first, last) in enumerate(product(FIRST[:2], LAST[:7]), 1)
    ]  # fmt: skip
    customers += [
        (n, first, last, *random.choice(customers)[3:7], str(moment(random, 5)))
        for n, (first, last) in enumerate(product(FIRST[2:], PLACES), len(customers) + 1)
    ]
    rentals, payments = [], []
    for n, at in enumerate(sorted(moment(random) for _ in range(1200)), 1):
        item, days = random.choice(items[:-5]), random.randint(1, 14)
        late = random.choice([0, 0, 0, 0, 1, 2, 5])
        clerk = random.choice([person for person in staff if person[3] == item[2]])
        rentals.append(
            (n, item[0], 1 + int(random.random() ** 1.6 * 72), clerk[0], str(at), after(at, days),
             after(at, days + late) if random.random() < 0.97 else None, days,
             random.choice(["walk-in", "online", "phone"]), random.choice([0, 50, 200, 500]),
             late * 17.5)
        )  # fmt: skip
        parts = random.choice([1, 1, 2])
        payments += [
            (None, n, after(at, part * days), days * models[item[1] - 1][4] / parts,
             random.choice(["card", "card", "cash", "bank_transfer"]))
            for part in range(parts)
        ]  # fmt: skip
    repairs = [
        (n, random.randint(1, 60), str(moment(random).date()), round(random.uniform(30, 900), 2),
         random.choice(["completed", "completed", "completed", "pending"]))
        for n in range(1, 181)
    ]  # fmt: skip
    return {
        "store": [(n, *site, f"{2012 + n}-03-01") for n, site in enumerate(sites.items(), 1)],
        "staff": staff,
        "equipment_type": list(enumerate(kinds, 1)),
        "equipment_model": models,
        "stock_item": items,
        "customer": customers,
        "rental": rentals,
        "payment": payments,
        "repair": repairs,
    }


def clinic(random):
    towns = ["Ashford", "Brighton", "Chester", "Durham"]
    fields = ["Cardiology", "Dermatology", "Paediatrics", "Orthopaedics"]
    offered = {
        "Diagnostics": ["Blood Panel", "Ultrasound", "X-Ray", "ECG"],
        "Therapy": ["Physiotherapy", "Laser Therapy", "Joint Injection"],
        "Prevention": ["Flu Vaccine", "Mole Screening", "Travel Vaccine"],
    }
    named = [(name, kind) for kind, names in offered.items() for name in names]
    treatments = [(n, *pair, random.randint(25, 320)) for n, pair in enumerate(named, 1)]
    patients = [
        (n, f"{first} {last}", random.choice(["female", "male"]), str(moment(random, 85).date()),
         random.choice(towns), f"555-02{n:02}" if n % 7 else None,
         random.choice([1, 2, 3, None]), str(moment(random, 6).date()))
        for n, (first, last) in enumerate(product(FIRST, PLACES), 1)
    ]  # fmt: skip
    visits, charges = [], []
    for n, at in enumerate(sorted(moment(random) for _ in range(1400)), 1):
        status = random.choices(["completed", "cancelled", "no_show"], [8, 1.3, 0.9])[0]
        held = status == "completed"
        visits.append(
            (n, 1 + int(random.random() ** 1.7 * 76), random.randint(1, 9), random.randint(1, 3),
             after(at, -random.randint(1, 40)), str(at), status,
             random.choice([15, 20, 30, 45, 60]), random.randint(0, 55) if held else None)
        )  # fmt: skip
        charges += [
            (None, n, item[0], random.randint(1, 3), round(item[3] * random.uniform(0.8, 1), 2))
            for item in random.sample(treatments[:-1], random.randint(1, 3) * held)
        ]
    return {
        "clinics": [(n, f"{PLACES[-n]} House", towns[n]) for n in range(1, 4)],
        "specialties": list(enumerate(fields, 1)),
        "doctors": [
            (n, FIRST[n], LAST[-n], n % 4 + 1, f"{2013 + n}-0{n}-01") for n in range(1, 10)
        ],
        "insurers": list(enumerate(["Medisure", "Carewell", "Union Mutual"], 1)),
        "patients": patients,
        "treatments": treatments,
        "appointments": visits,
        "charges": charges,
    }

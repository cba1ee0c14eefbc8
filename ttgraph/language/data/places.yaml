# Places that people move to, beside the countries and the time zones' cities that Babel knows.
# "I moved to X" corrects a home only if X is a place: it may as well be a database or a team.
regions: >-
  england, scotland, wales, northern ireland, uk, us, usa, uae, america, holland, korea, bavaria, catalonia,
  tuscany, sicily, cornwall, devon, kent, yorkshire, ontario, quebec, alberta, british columbia, manitoba,
  nova scotia, queensland, tasmania, new south wales, bali, alabama, alaska, arizona, arkansas, california,
  colorado, connecticut, delaware, florida, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky,
  louisiana, maine, maryland, massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska,
  nevada, new hampshire, new jersey, new mexico, north carolina, north dakota, ohio, oklahoma, oregon,
  pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont, virginia,
  washington, west virginia, wisconsin, wyoming, bay area
europe: >-
  aachen, aarhus, aberdeen, alicante, antwerp, barcelona, bari, basel, bath, belfast, bergen, bern, bilbao,
  birmingham, bologna, bonn, bordeaux, braga, bremen, brighton, bristol, brno, bruges, cambridge, cardiff,
  cluj, coimbra, cologne, cork, coventry, delft, dortmund, dresden, dundee, durham, dusseldorf, edinburgh,
  eindhoven, espoo, essen, exeter, faro, florence, frankfurt, freiburg, galway, gdansk, geneva, genoa, ghent,
  glasgow, gothenburg, granada, graz, grenoble, groningen, hague, hamburg, hanover, heidelberg, innsbruck,
  izmir, karlsruhe, kharkiv, krakow, kyiv, lausanne, leeds, leicester, leiden, leipzig, leuven, liege, lille,
  limerick, linz, liverpool, lodz, lucerne, lviv, lyon, maastricht, malaga, malmo, manchester, marseille,
  milan, montpellier, munich, nantes, naples, newcastle, nice, norwich, nottingham, nuremberg, odesa, oxford,
  palermo, palma, pisa, plymouth, porto, poznan, reading, rennes, rotterdam, salzburg, seville, sheffield,
  southampton, st petersburg, strasbourg, stuttgart, swansea, tampere, thessaloniki, toulouse, trondheim,
  turin, turku, uppsala, utrecht, valencia, venice, verona, wroclaw, york, zaragoza
americas: >-
  albuquerque, atlanta, austin, baltimore, berkeley, boston, boulder, brasilia, brooklyn, buffalo, calgary,
  charlotte, cincinnati, cleveland, columbus, curitiba, dallas, guadalajara, houston, kansas city, las vegas,
  madison, manhattan, medellin, memphis, miami, milwaukee, minneapolis, montreal, nashville, new orleans, nyc,
  oakland, omaha, orlando, ottawa, palo alto, philadelphia, pittsburgh, portland, quito, raleigh, richmond,
  rio de janeiro, sacramento, salt lake city, san antonio, san diego, san francisco, san jose, seattle,
  springfield, st louis, tampa, tucson
elsewhere: >-
  abu dhabi, abuja, ahmedabad, alexandria, ankara, bangalore, beijing, bengaluru, busan, canberra, cape town,
  changsha, chengdu, chennai, chiang mai, chongqing, christchurch, dalian, delhi, doha, durban, fukuoka,
  fuzhou, guangzhou, haifa, hangzhou, hanoi, harbin, hefei, hsinchu, hyderabad, islamabad, jaipur, jeddah,
  jinan, kaohsiung, kobe, kunming, kyoto, lahore, marrakesh, mumbai, nagoya, nanjing, ningbo, osaka, penang,
  pretoria, pune, qingdao, rabat, saigon, sapporo, shenyang, shenzhen, suzhou, taichung, tainan, tel aviv,
  tianjin, wellington, wuhan, wuxi, xi'an, xiamen, yokohama, zhengzhou, zhuhai
# A name with one of these words is a place too.
kinds: street, st, road, rd, avenue, lane, city, town, village, county, island, beach, valley, bay, lake, port, san, saint

\ The weekly plan of a furniture workshop.
Maximize
 profit: 70 tables + 50 chairs
Subject To
 wood: 4 tables + 2 chairs <= 200
 labour: 2 tables + 3 chairs <= 180
 showroom: tables <= 40
General
 tables chairs
End

# Stories with one or two unknowns: shares, fees, ages, coins, mixtures, work and motion.
lists:
  elder younger least_gap: father; son; 18 | father; daughter; 18 | mother; daughter; 18 | mother; son; 18 | aunt; niece; 9 | teacher; student; 12 | uncle; nephew; 9 | brother; sister; 0 | tortoise; parrot; 0
  coin coins cents coin_b coins_b cents_b: >-
    nickel; nickels; 0.05; dime; dimes; 0.10 | dime; dimes; 0.10; quarter; quarters; 0.25 | nickel; nickels; 0.05; quarter; quarters; 0.25 | quarter; quarters; 0.25; dime; dimes; 0.10 | dime; dimes; 0.10; nickel; nickels; 0.05 | penny; pennies; 0.01; nickel; nickels; 0.05
  dear cheap: adult; child | adult; student | reserved; general | regular; senior | floor; balcony
  solute: acid | salt | alcohol | sugar | antifreeze | saline
  mix_a mix_b: cashews; peanuts | almonds; raisins | chocolates; mints | premium coffee; house coffee | pecans; walnuts | green tea; black tea
story:
  shares-more:
    weight: 4
    let: q=5..120 B=2..50 A=2*q+B
    eq: a+b=A;a=b+B
    ask: &who |
      How many {things} does {name} have? => a
      How many [{things}|] does {name2} have? => b
      How many [{things}|] does each [of them|] have? => a b
    say: |
      ~^{name} and {name2} have {A} {things} {all}. ^{name} has {B} more {things} than {name2}.
      {name} has {B} more {things} than {name2}, and together they have {A}.
      {A} {things} are divided between {name} and {name2} so that {name} gets {B} more.
      There are {A} {sort_a} and {sort_b} {in_place}, with {B} more {sort_a} than {sort_b}. How many {sort_b} are there? => b
      In an election with two candidates, {A} votes were cast. The winner won by {B} votes. How many votes did the winner get? => a
  shares-fewer:
    weight: 3
    let: q=5..120 B=2..50 A=2*q+B
    eq: a+b=A;a=b-B
    ask: *who
    say: |
      ~^{name} and {name2} own {A} {things} between them. {name} has {B} fewer than {name2}.
      {name} collected {B} fewer {things} than {name2}. Their total is {A}.
      A team played {A} games with no ties and lost {B} fewer than it won. How many games did it win? => b
      A {good} and a {good2} cost ${A} together. The {good} is ${B} cheaper than the {good2}. Find the price of each. => a b
  shares-times:
    weight: 4
    let: q=4..80 A=q+<times>*q
    eq: a=<times>*b;a+b=A
    ask: *who
    say: |
      ~^{name} has <times> as many {things} as {name2}. ^{name} and {name2} have {A} {things} {all}.
      {name} and {name2} share {A} {things} so that {name} gets <times> as many as {name2}.
      There are <times> as many {sort_a} as {sort_b} {in_place}. Together they number {A}. How many {sort_a} are there? => a
      A {good} costs <times> as much as a {good2}. Both together cost ${A}. What does the {good2} cost? => b
      {name} earned <times> as much as {name2}, and they earned ${A} in total. How much did each earn? => a b
  shares-linear:
    weight: 5
    let: b=6..70 a=<than> A=a+b
    eq: a=<than>;a+b=A
    ask: *who
    say: |
      {name} has <than> as many {things} as {name2}. ^Together they have {A}.
      {name} and {name2} have {A} {things} in total. The number {name} has is <than> the number {name2} has.
      The number of {sort_a} {in_place} is <than> the number of {sort_b}. There are {A} of them {all}. How many of each are there? => a b
      Two teams scored {A} points in a game. The home team scored <than> as many as the visitors. How many points did the visitors score? => b
      {maker} {made} {A} {product} in two days. The first day's number was <than> the second day's. How many was that on the first day? => a
  shares-times-gap:
    weight: 2
    let: q=4..60 A=<times>*q-q
    eq: a=<times>*b;a-b=A
    ask: *who
    say: |
      ~{name} has <times> as many {things} as {name2}. {name} has {A} more than {name2}.
      {name2} has {A} fewer {things} than {name}, who has <times> as many as {name2}.
      A {good} costs <times> as much as a {item}, and the difference in price is ${A}. What does the {item} cost? => b
      There are <times> as many {sort_a} as {sort_b} {in_place}, and {A} more {sort_a} than {sort_b}. How many {sort_a} are there? => a
  known-is-linear:
    weight: 4
    let: b=5..90 A=<than>
    eq: <than>=A
    say: |
      {name} has {A} {things}. That is <than> the number {name2} has. How many does {name2} have? => b
      There are {A} {sort_a} {in_place}, which is <than> the number of {sort_b}. How many {sort_b} are there? => b
      {name} scored <than> as many points as {name2}. {name} scored {A}. What did {name2} score? => b
      This year a club has {A} members, <than> last year's number. How many members did it have last year? => b
  cut-longer:
    weight: 2
    let: q=3..60 B=2..24 A=2*q+B
    eq: a+b=A;a=b+B
    ask: &pieces |
      How long is the shorter piece? => b
      [Find the length of|How long is] the longer piece? => a
      [How long is each piece?|Find the lengths of both pieces.] => a b
    say: |
      A {rope} {A} {len} long is cut into two pieces. ^One piece is {B} {len} longer than the other.
      {name} cuts {A} {len} of {rope} in two so that one part is {B} {len} longer than the other.
      Two pieces of {rope} measure {A} {len} together. The long one exceeds the short one by {B} {len}.
      One piece of {rope} is {B} {len} longer than another. End to end they reach {A} {len}.
  cut-times:
    weight: 2
    let: q=3..40 K=2..9 A=q+<times>*q B=A+K
    eq: a+b=A;a=<times>*b
    ask: *pieces
    say: |
      A {rope} of {A} {len} is cut into two pieces, one <times> as long as the other.
      {name} splits a {rope} {A} {len} long in two. The longer piece is <times> the length of the shorter.
      A {rope} {B} {len} long is cut in two. The longer piece is {K} {len} more than <times> the shorter. Find both lengths. => x+y=B;x=<times>*y+K
      One piece of {rope} is <times> as long as another, and their total length is {A} {len}.
  cut-three:
    like: shares-three
    let: q=3..30 B=2..12 A=2*q+<times>*q+B
    eq: a+b+c=A;b=<times>*a;c=a+B
    ask: |
      How long is the first piece? => a
      Find the length of each piece. => a b c
    say: |
      A {rope} {A} {len} long is cut into three pieces. The second is <times> as long as the first, and the third is {B} {len} longer than the first.
      {name} cuts {A} {len} of {rope} into three parts. The third is {B} {len} longer than the first. The second is <times> the first.
      Three pieces of {rope} total {A} {len}. The second measures <times> the first and the third measures {B} {len} more than the first.
      The second of three pieces of {rope} is <times> as long as the first, while the third exceeds the first by {B} {len}. Together they are {A} {len} long.
  shares-three:
    weight: 3
    let: q=16..60 r=q<off> A=q+<times>*q+r
    eq: a+b+c=A;b=<times>*a;c=a<off>
    ask: &trio |
      How many does {name} have? => a
      How many {things} does {name2} have? => b
      How many {things} does {name3} have? => c
      How many does each have? => a b c
    say: |
      {name}, {name2} and {name3} have {A} {things} {all}. ^{name2} has <times> as many as {name}. {name3} has <off> {name}.
      {name2} has <times> as many {things} as {name}, and {name3} has <off> {name}. The three have {A} together.
      {A} {things} are shared by three friends. {name3} gets <off> {name}, and {name2} gets <times> as many as {name}.
      Three classes raised ${A}. The second raised <times> as much as the first, and the third raised <off> the first. How much did the first raise? => a
  shares-three-times:
    weight: 2
    let: q=3..40 A=q+<times>*q+<times2>*<times>*q
    eq: a+b+c=A;b=<times>*a;c=<times2>*b
    ask: *trio
    say: |
      {name2} has <times> as many {things} as {name}. {name3} has <times2> as many as {name2}. Together they have {A}.
      {name}, {name2} and {name3} divide {A} {things}. {name2} takes <times> as many as {name}, and {name3} takes <times2> as many as {name2}.
      A {box} has {A} {things} in three colors. There are <times> as many {color2} as {color}, and <times2> as many {color3} as {color2}. How many are {color}? => a
      ${A} is split three ways. The second share is <times> the first and the third is <times2> the second. Find the three shares. => a b c
  transfer-equal:
    weight: 2
    let: q=4..40 B=(<times>*q-q)/2
    eq: a=<times>*b;a-B=b+B
    ask: &before |
      How many did {name} have at first? => a
      How many did {name2} have at first? => b
      How many did each have to begin with? => a b
    say: |
      {name} had <times> as many {things} as {name2}. After {name} gave {name2} {B}, they had the same number.
      {name} started with <times> as many {things} as {name2}. Passing {B} to {name2} made their amounts equal.
      One tank holds <times> as much water as another. If {B} liters are poured from the first into the second, they hold the same. How much is in each now? => a b
      The top shelf has <times> as many books as the bottom one. Moving {B} books down would make them equal. How many are on the bottom shelf? => b
  transfer-total:
    let: q=10..80 B=2..q-3 A=2*q
    eq: a+b=A;a-B=b+B
    ask: *before
    say: |
      {name} and {name2} had {A} {things} {all}. When {name} gave {B} to {name2}, they had equally many.
      After {name} handed {name2} {B} {things}, both had the same number. They have {A} in total.
      Two baskets hold {A} {foods}. If {B} are moved from the first to the second, they will hold the same number. How many are in the first? => a
      Two rooms hold {A} people. Once {B} walk from the larger group to the smaller, the groups are equal. How large was the smaller group? => b
  same-then-times:
    let: q=4..40 B=3..30 D=B+<times>*q-q
    eq: x-B=<times>*(x-D)
    say: |
      {name} and {name2} had the same amount of money. {name} spent ${B} and {name2} spent ${D}. Now {name} has <times> as much as {name2}. How much did each have at first?
      Two barrels held equal amounts. After {B} liters were drawn from the first and {D} from the second, the first held <times> as much as the second. How much did each hold?
      Two ropes were equally long. {B} m was cut from one and {D} m from the other, leaving the first <times> as long as the second. Find the original length.
      Subtracting {B} from a number gives <times> as much as subtracting {D} from it. <which>
  fee-find-count:
    weight: 5
    grade: decimal
    let: F$=5..90:5 R$=2..45|0.25..4:0.25 n=2..30 T$=F+R*n
    eq: F+R*x=T
    say: |
      A plumber charges {F} for a visit plus {R} per hour. ^The bill was {T}. How many hours did the job take?
      A gym costs {F} to join and {R} for each class. {name} has paid {T} {all}. How many classes has {he} taken?
      Renting a {car} costs {F} plus {R} per mile. How many miles can be driven for {T}?
      {name} spent {T} at a fair. Entry was {F} and each ride cost {R}. How many rides did {he} go on?
      An order of {items} came to {T}, including {F} for shipping. Each {item} costs {R}. How many were ordered?
  fee-find-rate:
    weight: 4
    grade: decimal
    let: F$=3..40 r$=2..30|1..9:0.25 N=2..12 T$=F+r*N
    eq: N*x+F=T
    say: |
      {name} bought {N} {items} and a {F} {item2}. ^{he} spent {T} {all}. What was the price of one {item}?
      {N} tickets and a booking fee of {F} come to {T}. How much is each ticket?
      A mechanic's bill of {T} covers {N} hours of labor and {F} for parts. What is the hourly rate?
      {name} had {T}. After buying {N} {items} at the same price, {he} has {F} left. How much did each cost? => T-N*x=F
  coupon-price:
    let: F$=2..10 r=4..30 N=3..9 T$=r*N-F S$=N*(r+F)
    say: |
      {name} buys {N} {items}, uses a coupon for {F} off the total and pays {T}. What is the price of one {item}? => N*x-F=T
      After a discount of {F} on the whole order, {N} shirts cost {T}. Find the regular price of a shirt. => N*x-F=T
      Each of {N} friends buys a ticket and a {F} snack. They spend {S} in total. How much is a ticket? => N*(x+F)=S
      The price of a {item} went up by {F}, so {N} of them now cost {S}. What was the old price? => N*(x+F)=S
  saving-weeks:
    weight: 3
    let: F=10..200:5 R=4..40 n=3..24 T=F+R*n
    eq: F+R*x=T
    say: |
      ^{name} has ${F} and saves ${R} each week. In how many weeks will {he} have ${T}?
      A {good} costs ${T}. {name} has already saved ${F} and adds ${R} a month. How many months until {he} can buy it?
      A tree is {F} cm tall and grows {R} cm a year. After how many years will it be {T} cm tall?
      A pool contains {F} gallons. A hose adds {R} gallons a minute. How long until it contains {T} gallons?
  running-down:
    weight: 2
    let: T=10..200:5 R=3..40 n=3..24 F=T+R*n
    eq: F-R*x=T
    say: |
      A tank holds {F} liters and drains at {R} liters per minute. After how many minutes will {T} liters be left?
      {name} has ${F} and spends ${R} a week. After how many weeks will {he} have ${T}?
      A balloon at {F} feet descends {R} feet each second. How many seconds does it take to get down to {T} feet?
      {name} baked {F} {baked}, gave {R} to each neighbor and had {T} left. How many neighbors got some?
  plans-equal:
    weight: 4
    grade: decimal
    let: R$=2..25|0.1..0.5:0.05 S$=R+1..R+9|R+0.05..R+0.25:0.05 n=4..20|20..100:10 G$=5..40:5 F$=G+(S-R)*n
    eq: F+R*x=G+S*x
    say: |
      One company charges {F} plus {R} per mile. Another charges {G} plus {S} per mile. For how many miles is the cost the same?
      Plan A costs {F} a month and {R} per call. Plan B costs {G} a month and {S} per call. How many calls make the two plans cost the same?
      {name} has {F} and saves {R} a day. {name2} has {G} and saves {S} a day. After how many days will they have equal amounts?
      A print shop asks a setup fee of {F} and {R} a poster, while its rival asks {G} and {S} a poster. For what number of posters are the totals equal?
  one-up-one-down:
    weight: 2
    let: R=2..20 S=2..20 n=3..20 G=5..90 F=G+(R+S)*n
    eq: F-R*x=G+S*x
    say: |
      {name} has ${F} and spends ${R} a week. {name2} has ${G} and saves ${S} a week. In how many weeks will they have the same amount?
      One tank has {F} liters and loses {R} liters a minute. Another has {G} liters and gains {S} a minute. After how many minutes do they hold the same?
      A club of {F} members shrinks by {R} a year, while a club of {G} grows by {S} a year. In how many years will they be the same size?
      A drone at {F} m sinks {R} m per second as another at {G} m climbs {S} m per second. After how many seconds are they level?
  break-even:
    weight: 2
    let: R$=2..20 S$=R+1..R+15 n=10..200:5 F$=(S-R)*n
    eq: F+R*x=S*x
    say: |
      A business has fixed costs of {F}. Each {item} costs {R} to make and sells for {S}. How many must it sell to break even?
      Members pay {F} a year plus {R} a visit. Others pay {S} a visit. For how many visits is the cost the same?
      {name} buys a machine for {F} and spends {R} on materials per shirt. At {S} a shirt, how many sales cover {his} costs?
      A band pays {F} for a hall and {R} per guest. Tickets are {S}. How many guests make income equal to cost?
  surplus-shortage:
    let: n=5..30 A=2..8 B=A+1..A+3 R=1..(B-A)*n-1 S=(B-A)*n-R
    eq: A*x+R=B*x-S
    say: |
      If a teacher gives each {kid} {A} {things}, {R} are left over. To give each {B}, the teacher would need {S} more. How many {kids} are there?
      With {A} people per bench, {R} have no seat. With {B} per bench, there are {S} empty places. How many benches are there?
      If each friend pays ${A}, they are ${R} short for a gift. If each pays ${B}, they have ${S} too much. How many friends are there?
      Planting {A} bulbs per pot leaves {R} bulbs over, but {B} per pot would take {S} more bulbs than there are. Find the number of pots.
  two-orders:
    weight: 5
    grade: decimal
    let: p$=2..15|1..6:0.25 q$=1..12|0.5..4:0.25 K=2..8 L=2..8 M=2..8 N=2..8 K*N!=L*M A$=K*p+L*q B$=M*p+N*q
    eq: K*a+L*b=A;M*a+N*b=B
    ask: &prices |
      [What is the price of|How much is] one {item}? => a
      How much does a {item2} cost? => b
      [Find the price of each.|What does each item cost?|Find the cost of one {item} and the cost of one {item2}.] => a b
      [Find the price of each.|How much does each cost?] => a b
    say: |
      ^{K} {items} and {L} {items2} cost {A}. {M} {items} and {N} {items2} cost {B}.
      {name} paid {A} for {K} {items} and {L} {items2}. At the same shop {name2} paid {B} for {M} {items} and {N} {items2}.
      On {day} a stall sold {K} {items} and {L} {items2} for {A}. On {next_day} it sold {M} {items} and {N} {items2} for {B}.
      An order of {K} {items} and {L} {items2} comes to {A}, while one of {M} {items} and {N} {items2} comes to {B}.
  two-loads:
    weight: 2
    let: p=6..15 q=20..55 K=2..9 L=2..9 M=2..9 N=2..9 K*N!=L*M A=K*p+L*q B=M*p+N*q
    eq: K*a+L*b=A;M*a+N*b=B
    say: |
      One school filled {K} vans and {L} buses with {A} students. Another filled {M} vans and {N} buses with {B}. How many students fit in a van and how many in a bus? => a b
      {K} small boxes and {L} large boxes weigh {A} kg. {M} small and {N} large boxes weigh {B} kg. What does a large box weigh? => b
      {K} cups and {L} jugs hold {A} ounces, and {M} cups and {N} jugs hold {B} ounces. How much does a cup hold? => a
      {name} scores {A} points with {K} coins and {L} gems, and {B} points with {M} coins and {N} gems. How many points is each worth? => a b
  price-gap:
    weight: 3
    let: q=2..20 D$=1..12 K=2..7 L=2..7 A$=K*(q+D)+L*q
    eq: a=b+D;K*a+L*b=A
    ask: *prices
    say: |
      ^A {item} costs {D} more than a {item2}. {K} {items} and {L} {items2} cost {A}.
      {name} spends {A} on {K} {items} and {L} {items2}. Each {item} is {D} more than each {item2}.
      The price of a {item} exceeds that of a {item2} by {D}, and the bill for {K} {items} and {L} {items2} is {A}.
      An adult ticket is {D} more than a child ticket. {K} adults and {L} children pay {A}. How much is a child ticket? => b
  price-times:
    weight: 2
    let: q=2..15 K=2..7 L=2..7 A$=K*<times>*q+L*q
    eq: a=<times>*b;K*a+L*b=A
    ask: *prices
    say: |
      A {item} costs <times> as much as a {item2}. ^{K} {items} and {L} {items2} cost {A}.
      {name} pays {A} for {K} {items} and {L} {items2}. The price of a {item} is <times> that of a {item2}.
      {K} {items} and {L} {items2} total {A}, and one {item} is <times> the price of one {item2}.
      A table costs <times> as much as a stool. {K} tables and {L} stools cost {A}. Find the cost of a stool. => b
  heads-and-legs:
    weight: 3
    let: p=3..40 q=3..40 A=p+q B=2*p+4*q
    with: bird beast = chickens; cows | ducks; pigs | hens; rabbits | geese; goats | turkeys; sheep
    eq: a+b=A;2*a+4*b=B
    ask: |
      How many {bird} are there? => a
      How many {beast} are there? => b
      How many of each [animal|] are there? => a b
    say: |
      A farm has {bird} and {beast}. There are {A} heads and {B} legs.
      {name} counts {B} legs among {A} animals, all {bird} or {beast}.
      The {bird} and {beast} in a yard have {A} heads and {B} feet {all}.
      A lot holds {A} motorcycles and cars, with {B} wheels in total. How many cars are there? => b
  two-sizes:
    weight: 3
    let: p=3..25 q=3..25 K=2..6 L=K+1..K+6 A=p+q B=K*p+L*q
    eq: a+b=A;K*a+L*b=B
    say: |
      A test has {A} questions worth {B} points in all. Some are worth {K} points and the rest {L}. How many of each kind are there? => a b
      A restaurant has {A} tables, which seat either {K} or {L} people. There are {B} seats. How many tables seat {L}? => b
      {B} campers fill {A} tents. Small tents sleep {K} and large tents sleep {L}. How many small tents are there? => a
      {name} packs {B} {foods} into {A} bags, some of {K} and some of {L}. How many bags of each size does {he} use? => a b
  right-and-wrong:
    like: two-sizes
    let: p=8..30 q=2..9 K=3..6 L=1..2 A=p+q B=K*p-L*q
    eq: a+b=A;K*a-L*b=B
    say: |
      A quiz has {A} questions. Each right answer earns {K} points and each wrong one loses {L}. {name} answers all and scores {B}. How many did {he} get right? => a
      In {A} throws, {name} gains {K} points per hit and loses {L} per miss, ending with {B}. How many misses did {he} have? => b
      A worker gets ${K} for each good part and is fined ${L} for each bad one. {A} parts brought ${B}. How many were good? => a
      A team played {A} games for a score of {B}. A win adds {K} and a loss takes off {L}. With no ties, find the numbers of wins and losses. => a b
  spent-half-back:
    let: B$=3..30 R$=B+2..90
    say: |
      {name} spent half of {his} money and then earned {B}. {he} now has {R}. How much did {he} have at first? => x-x/2+B=R
      {name} spent half of {his} allowance on a game and {B} on lunch, which left {R}. What was the allowance? => x-x/2-B=R
      After paying {B} for a book, {name} gave away half of what remained and kept {R}. How much did {he} start with? => (x-B)/2=R
      {name} doubled {his} savings and then spent {B}, leaving {R}. How much had {he} saved before? => 2*x-B=R
    grade: decimal
  commission-needed:
    let: F$=200..900:50 P%=2|4|5|8|10 s=1000..9000:500 T$=F+P*s
    eq: F+P*x=T
    say: |
      {name} earns {F} a week plus {P} of {his} sales. What sales does {he} need to earn {T}?
      A salesperson was paid {T}, made up of a base salary of {F} and a {P} commission. Find the amount of sales.
      With a commission of {P} on top of {F}, how much must be sold for a total pay of {T}?
      An agent's fee is {F} plus {P} of the price. The fee came to {T}. What was the price?
age:
  age-older-sum:
    weight: 3
    let: q=3..45 B=2..25 A=2*q+B
    eq: a=b+B;a+b=A
    ask: &ages |
      How old is {name} [now|]? => a
      [How old is {name2}|What is {name2}'s age] [now|]? => b
      [How old is each?|Find their ages.|What are their present ages?] => a b
    say: |
      ^{name} is {B} years older than {name2}. ^The sum of their ages is {A}.
      The ages of {name} and {name2} add up to {A}. {name} was born {B} years before {name2}.
      {name2} is {B} years younger than {name}, and together they are {A} years old. How old is {name2}? => x=a-B;a+x=A
      Two sisters are {B} years apart in age. Their ages total {A}. How old is the older one? => x-a=B;x+a=A
  age-times-sum:
    weight: 3
    let: q=4..20 A=q+<times>*q A-2*q>{least_gap} A<100
    eq: a=<times>*b;a+b=A
    ask: *ages
    say: |
      {name} is <times> as old as {name2}. ^Their ages add up to {A}.
      The combined age of {name} and {name2} is {A}, and {name}'s age is <times> {name2}'s.
      A {elder} is <times> as old as the {younger}. The sum of their ages is {A}. How old is the {younger}? => b
      {name} and {name2} are {A} years old together. {name} has lived <times> as long as {name2}.
  age-linear-sum:
    weight: 3
    let: b=4..18 a=<than> a<80 A=a+b
    eq: a=<than>;a+b=A
    ask: *ages
    say: |
      {name}'s age is <than> {name2}'s age. The sum of their ages is {A}.
      The ages of {name} and {name2} total {A}. {name}'s age is <than> that of {name2}.
      Together {name} and {name2} are {A} years old, and {name}'s age is <than> {name2}'s.
      If you add the ages of {name} and {name2}, you get {A}. The age of {name} equals <than> the age of {name2}.
  age-times-future:
    weight: 4
    let: K=3..7 q=3..14 N=(K-<times>)*q/(<times>-1) N>1 K*q<65 K*q-q>{least_gap}
    eq: a=K*b;a+N=<times>*(b+N)
    ask: *ages
    say: |
      ^{name} is {K} times as old as {name2}. In {N} years, {name} will be <times> as old as {name2}.
      {N} years from now {name} will be <times> as old as {name2}. Today {name} is {K} times as old as {name2}.
      A {elder} is {K} times as old as the {younger}. After {N} years the {elder} will be <times> as old as the {younger}. Find their present ages. => a b
      {name}'s age is {K} times {name2}'s, but in {N} years it will be only <times> {name2}'s.
  age-times-past:
    weight: 3
    let: K=3..8 q=6..25 N=(K-<times>)*q/(K-1) N>1 <times>*q<70 <times>*q-q>{least_gap}
    eq: a=<times>*b;a-N=K*(b-N)
    ask: *ages
    say: |
      {name} is <times> as old as {name2}. ^{N} years ago, {name} was {K} times as old as {name2}.
      {N} years ago {name} was {K} times as old as {name2}. Now {name} is <times> as old as {name2}.
      A {elder} is now <times> as old as the {younger}, and {N} years back was {K} times as old. How old is the {younger} now? => b
      {name}'s present age is <times> {name2}'s. It was {K} times {name2}'s age {N} years ago.
  age-older-future:
    weight: 3
    let: q=2..20 N=2..12 B=(<times>-1)*(q+N) B<45 B>{least_gap}
    eq: a=b+B;a+N=<times>*(b+N)
    ask: *ages
    say: |
      {name} is {B} years older than {name2}. In {N} years {name} will be <times> as old as {name2}.
      In {N} years, {name}'s age will be <times> {name2}'s. {name} is {B} years older than {name2}.
      A {elder} is {B} years older than the {younger} and will be <times> as old in {N} years. How old is the {younger} today? => b
      {name} was {B} when {name2} was born. {N} years from now {name} will be <times> as old as {name2}.
  age-older-past:
    weight: 2
    let: q=2..15 N=2..12 B=(<times>-1)*q B<45 B>{least_gap}
    eq: a=b+B;a-N=<times>*(b-N)
    ask: *ages
    say: |
      {name} is {B} years older than {name2}. {N} years ago {name} was <times> as old as {name2}.
      {N} years ago, {name}'s age was <times> {name2}'s. {name} is older by {B} years.
      A {elder} is {B} years older than the {younger}. {N} years ago the {elder} was <times> as old. Find the age of each now. => a b
      {name}, who is {B} years older than {name2}, was <times> as old as {name2} {N} years ago.
  age-sum-future:
    weight: 2
    let: q=3..16 N=2..12 A=q+<times>*q+2*N
    eq: a=<times>*b;(a+N)+(b+N)=A
    ask: *ages
    say: |
      {name} is <times> as old as {name2}. In {N} years the sum of their ages will be {A}.
      {N} years from now the ages of {name} and {name2} will total {A}. Right now {name} is <times> as old as {name2}.
      {name}'s age is <times> {name2}'s, and in {N} years they will be {A} years old together.
      A dog is <times> as old as a cat. After {N} years their ages will add up to {A}. How old is the cat now? => b
  age-sum-past:
    like: age-sum-future
    let: q=8..40 B=2..15 N=2..7 A=2*q+B-2*N
    eq: a=b+B;(a-N)+(b-N)=A
    ask: *ages
    say: |
      {name} is {B} years older than {name2}. {N} years ago the sum of their ages was {A}.
      {N} years ago the ages of {name} and {name2} totaled {A}. {name} is the older by {B} years.
      {name} was born {B} years before {name2}, and {N} years ago their ages added up to {A}.
      Two brothers differ in age by {B} years. {N} years ago their combined age was {A}. How old is the younger now? => b
  age-sum-then-times:
    weight: 2
    let: q=2..12 N=2..10 A=q+<times>*q+2*N <times>*q-q>{least_gap}
    eq: a+b=A;a-N=<times>*(b-N)
    ask: *ages
    say: |
      The sum of the ages of {name} and {name2} is {A}. {N} years ago {name} was <times> as old as {name2}.
      {N} years ago {name}'s age was <times> {name2}'s. Today their ages total {A}.
      The ages of a {elder} and the {younger} add up to {A}. {N} years ago the {elder} was <times> as old as the {younger}. Find both ages. => a b
      {name} and {name2} are {A} years old together, and {N} years back {name} was <times> as old as {name2}.
  age-when:
    weight: 2
    let: B=2..14 n=1..20 A=<times>*(B+n)-n A<60 A>B+17
    eq: A+x=<times>*(B+x)
    say: |
      A {elder} is {A} and the {younger} is {B}. In how many years will the {elder} be <times> as old as the {younger}?
      ~^{name} is {A} years old. {name2} is {B} years old. After how many years will {name} be <times> as old as {name2}?
      {name} is {B} and {his} aunt is {A}. How many years from now will the aunt's age be <times> {name}'s?
      How long will it be until a coach aged {A} is <times> as old as a player aged {B}?
  age-how-long-ago:
    let: q=3..15 n=2..15 B=q+n A=<times>*q+n A<75
    eq: A-x=<times>*(B-x)
    say: |
      {name} is {A} and {name2} is {B}. How many years ago was {name} <times> as old as {name2}?
      One oak is {A} years old and another is {B}. How long ago was the first <times> as old as the second?
      {name2} is {B} years old. How many years ago was {name}, now {A}, <times> {name2}'s age?
      Two buildings are {A} and {B} years old. How many years back was the older one <times> as old as the newer?
  age-self:
    weight: 2
    let: q=2..15 M=2..10 N=<times>*q-q-M N>1
    eq: x+N=<times>*(x-M)
    say: |
      In {N} years {name} will be <times> as old as {he} was {M} years ago. How old is {he} now?
      My age {N} years from now will be <times> my age {M} years ago. How old am I?
      <times> {name}'s age {M} years ago equals {his} age in {N} years. Find {his} present age.
      A turtle will in {N} years be <times> as old as it was {M} years ago. What is its age?
  age-self-simple:
    let: q=4..20 N=<times>*q-q A=q+12..70 M=2..11
    say: |
      In {N} years {name} will be <times> as old as {he} is now. How old is {he}? => x+N=<times>*x
      In {M} years {name} will be {A}. How old is {he} now? => x+M=A
      {M} years ago {name} was {A}. How old is {he} today? => x-M=A
      {name} will be {A} in {M} years. How old was {he} last year? => a+M=A;x=a-1
  age-known:
    weight: 2
    let: A=6..16 B=2..30 N=2..12
    say: |
      {name} is {A}. {his} cousin is {B} years older. How old will the cousin be in {N} years? => A+B+N
      {name} is {A} years old and {name2} is <times> as old. How old will {name2} be in {N} years? => <times>*A+N
      {name} is {A} and {name2} is {B}. What will the sum of their ages be in {N} years? => (A+N)+(B+N)
      {name}, who is {A}, has a neighbor <times> {his} age. How old was the neighbor {N} years ago? => <times>*A-N
  age-ratio:
    let: K={ratio_a} L={ratio_b} m=2..9 N=2..10 A=(K+L)*m+2*N
    eq: a=K*c;b=L*c;(a+N)+(b+N)=A
    ask: *ages
    say: |
      The ages of {name} and {name2} are in the ratio {K}:{L}. In {N} years their ages will total {A}.
      {N} years from now, the ages of {name} and {name2} will add up to {A}. At present they are in the ratio {K} to {L}.
      The ratio of {name}'s age to {name2}'s is {K}:{L}, and the sum of their ages after {N} years will be {A}.
      Two cousins have ages in the ratio {K}:{L}. In {N} years they will be {A} together. How old is the younger now? => a
  age-three:
    let: q=3..15 B=2..8 A=2*q+B+<times>*q
    eq: b=a+B;c=<times>*a;a+b+c=A
    ask: |
      How old is {name}? => a
      How old is {name3}? => c
      Find all three ages. => a b c
    say: |
      {name2} is {B} years older than {name}, and {name3} is <times> as old as {name}. Their ages add up to {A}.
      The ages of {name}, {name2} and {name3} total {A}. {name2} is {B} years older than {name}. {name3} is <times> {name}'s age.
      {name3} is <times> as old as {name}, who is {B} years younger than {name2}. Together the three are {A}.
      Three cousins have a combined age of {A}. {name} was born {B} years after {name2}, and {name3}'s age is <times> {name}'s.
coins:
  coins-count-value:
    weight: 4
    let: p=3..40 q=3..40 N=p+q T$={cents}*p+{cents_b}*q
    eq: a+b=N;{cents}*a+{cents_b}*b=T
    ask: &coins |
      How many {coins} are there? => a
      [How many {coins_b} are there?|Find the number of {coins_b}.] => b
      How many [of each coin|of each kind|{coins} and how many {coins_b}] are there? => a b
    say: |
      {name} has {N} coins, all {coins} and {coins_b}. ^They are worth {T}.
      A jar contains {T} in {coins} and {coins_b}. ^There are {N} coins {all}.
      A collection of {N} {coins} and {coins_b} has a total value of {T}.
      A parking meter holds only {coins} and {coins_b}. The {N} coins in it add up to {T}.
  coins-more:
    weight: 3
    let: q=3..30 B=2..15 T$={cents}*(q+B)+{cents_b}*q
    eq: a=b+B;{cents}*a+{cents_b}*b=T
    ask: *coins
    say: |
      {name} has {B} more {coins} than {coins_b}. ^The coins are worth {T} {all}.
      A purse holds {T} in {coins} and {coins_b}. There are {B} more {coins} than {coins_b}.
      In a piggy bank of {coins} and {coins_b} worth {T}, the {coins} outnumber the {coins_b} by {B}.
      A cashier has {B} fewer {coins_b} than {coins}, for a total of {T}. How many {coins} are there? => a=x-B;{cents}*x+{cents_b}*a=T
  coins-times:
    weight: 2
    let: q=3..25 T$={cents}*<times>*q+{cents_b}*q
    eq: a=<times>*b;{cents}*a+{cents_b}*b=T
    ask: *coins
    say: |
      {name} has <times> as many {coins} as {coins_b}. Their total value is {T}.
      A box of {coins} and {coins_b} is worth {T}. It has <times> as many {coins} as {coins_b}.
      The number of {coins} in a tip jar is <times> the number of {coins_b}, and together they make {T}.
      {name} pays {T} using only {coins} and {coins_b}, with <times> as many {coins} as {coins_b}.
  coins-three:
    let: q=2..15 B=2..8 T$=0.05*q+0.1*(q+B)+0.25*<times>*q
    eq: b=a+B;c=<times>*a;0.05*a+0.10*b+0.25*c=T
    ask: |
      How many nickels are there? => a
      How many quarters are there? => c
      How many of each coin are there? => a b c
    say: |
      {name} has {T} in nickels, dimes and quarters. There are {B} more dimes than nickels and <times> as many quarters as nickels.
      A jar has some nickels, {B} more dimes than nickels, and <times> as many quarters as nickels. The total is {T}.
      Nickels, dimes and quarters in a drawer are worth {T}. The dimes outnumber the nickels by {B}. The quarters are <times> as many as the nickels.
      A machine holds <times> as many quarters as nickels and {B} more dimes than nickels, {T} {all}.
  coins-equal:
    like: coins-times
    let: q=3..40 T$=({cents}+{cents_b})*q
    eq: "{cents}*x+{cents_b}*x=T"
    say: |
      {name} has the same number of {coins} and {coins_b}, worth {T} {all}. How many {coins} does {he} have?
      A bag holds {T} in equally many {coins} and {coins_b}. How many {coins_b} are in it?
      For every {coin} in a jar there is one {coin_b}. The jar holds {T}. Find the number of {coins}.
      Each day {name} saves one {coin} and one {coin_b}. How many days does it take to save {T}?
  coins-worth:
    weight: 2
    grade: decimal
    let: A=2..20 B=2..20 D=2..20 T$=1..12:0.25
    say: |
      {name} has {A} quarters, {B} dimes and {D} nickels. How much money is that in dollars? => A*0.25+B*0.10+D*0.05
      How many cents are {A} dimes and {B} nickels worth? => A*10+B*5
      What is the value in dollars of {A} {coins} and {B} {coins_b}? => A*{cents}+B*{cents_b}
      How many quarters make {T}? => T/0.25
  bills:
    weight: 2
    let: K$=5|10|2 L$=20|50|10 K<L p=3..30 q=3..30 N=p+q T$=K*p+L*q
    eq: a+b=N;K*a+L*b=T
    ask: |
      How many {K} bills are there? => a
      How many {L} bills are there? => b
      How many of each are there? => a b
    say: |
      A cashier has {N} bills, all {K} or {L} bills, worth {T}.
      {name} withdraws {T} in {K} and {L} bills and gets {N} bills.
      An envelope holds {K} bills and {L} bills. There are {N} of them, and they total {T}.
      A payment of {T} was made with {N} bills, some of {K} and the others of {L}.
  tickets:
    weight: 6
    let: L$=2..12|2..8:0.5 K$=L+1..L+10 p=10..300 q=10..300 N=p+q T$=K*p+L*q
    eq: a+b=N;K*a+L*b=T
    ask: &tickets |
      How many {dear} tickets were sold? => a
      How many {cheap} tickets were sold? => b
      How many [of each kind|tickets of each type] were sold? => a b
    say: |
      Tickets to a {event} cost {K} for {dear} tickets and {L} for {cheap} tickets. ^{N} tickets were sold for a total of {T}.
      A {venue} sold {N} tickets and took in {T}. ^{dear} tickets were {K} each and {cheap} tickets were {L} each.
      A {event} raised {T} from {N} tickets, some {dear} at {K} and the rest {cheap} at {L}.
      Admission is {K} for adults and {L} for children. One day {N} people paid {T}. How many children came? => b
      {name} bought {N} {items} and {items2} in all for {T}. The {items} were {K} each and the {items2} {L} each. How many {items} did {he} buy? => a
  tickets-related:
    weight: 3
    let: L$=2..12 K$=L+1..L+10 q=10..150 B=5..60 T$=K*q+L*(q+B) S$=K*q+L*<times>*q
    eq: b=a+B;K*a+L*b=T
    ask: *tickets
    say: |
      A {event} sold {B} more {cheap} tickets than {dear} tickets. {dear} tickets cost {K} and {cheap} tickets {L}. Sales were {T}.
      {dear} tickets are {K} and {cheap} tickets are {L}. A {venue} took {T}, selling {B} more {cheap} than {dear} tickets.
      A {event} took in {S} from {dear} tickets at {K} and {cheap} tickets at {L}. It sold <times> as many {cheap} as {dear} tickets. How many {dear} tickets were sold? => a=<times>*x;K*x+L*a=S
      {name} buys <times> as many {items} at {L} as {items2} at {K} and spends {S}. How many of each does {he} buy? => x=<times>*y;L*x+K*y=S
  stamps:
    let: K=10..45 L=K+5..90 p=3..25 q=3..25 N=p+q T$=(K*p+L*q)/100
    eq: a+b=N;K*a+L*b=T*100
    ask: |
      How many of the cheaper stamps are there? => a
      How many of each are there? => a b
    say: |
      {name} buys {N} stamps for {T}. Some cost {K} cents and the others {L} cents.
      A sheet of {N} stamps has {K}-cent and {L}-cent stamps and is worth {T}.
      Postage of {T} is made up of {N} stamps, each of either {K} cents or {L} cents.
      An office has stamps of {K} cents and of {L} cents. The {N} stamps have a value of {T}.
mixture:
  mix-two-solutions:
    weight: 4
    let: P%=5..40:5 Q%=45..90:5 p=2..20|10..100:10 q=2..20|10..100:10 T=p+q R%=100*(P*p+Q*q)/T
    eq: a+b=T;P*a+Q*b=R*T
    ask: |
      How many {vol} of each are needed? => a b
      How much of the {P} solution is needed? => a
      How many {vol} of the {Q} solution should be used? => b
    say: |
      A chemist mixes a {P} {solute} solution with a {Q} solution to get {T} {vol} of a {R} solution.
      {name} needs {T} {vol} of {R} {solute} solution. {he} has one solution of {P} and one of {Q}.
      Solutions of {P} and {Q} {solute} are combined. The result is {T} {vol} that is {R} {solute}.
      How many {vol} each of {P} and {Q} {solute} solution make {T} {vol} of {R} solution? => a b
  mix-add-solution:
    weight: 3
    let: P%=5..40:5 Q%=45..90:5 R%=100*P+5..100*Q-5:5 A=2..24|10..120:10 q=A*(R-P)/(Q-R)
    eq: Q*x+P*A=R*(x+A)
    say: |
      How many {vol} of a {Q} {solute} solution must be added to {A} {vol} of a {P} solution to get a {R} solution?
      A tank has {A} {vol} of {P} {solute} solution. How much {Q} solution will bring it to {R}?
      {name} mixes some {Q} juice drink with {A} {vol} of {P} juice drink. The blend is {R} juice. How many {vol} of the {Q} drink did {he} use?
      An alloy of {Q} copper is melted with {A} kg of an alloy of {P} copper to give {R} copper. How many kg of the first alloy are used?
  mix-dilute:
    weight: 2
    let: P%=20..90:5 R%=5..100*P-5:5 A=2..60 q=A*P/R
    eq: P*A=R*(A+x)
    say: |
      How much water must be added to {A} {vol} of a {P} {solute} solution to make it {R}?
      {name} has {A} ml of {P} {solute} solution and wants to dilute it to {R}. How many ml of water should {he} add?
      A drink of {A} {vol} is {P} juice. Water is added until it is {R} juice. How much water is that?
      To weaken {A} {vol} of {P} bleach to {R}, how many {vol} of pure water are needed?
  mix-pure:
    let: P%=5..50:5 R%=100*P+5..80:5 A=2..60 q=A*(R-P)/(1-R)
    eq: P*A+x=R*(A+x)
    say: |
      How many {vol} of pure alcohol must be added to {A} {vol} of a {P} solution to get a {R} solution?
      A radiator has {A} {vol} of {P} antifreeze. How much pure antifreeze should be added to reach {R}?
      A snack mix of {A} pounds is {P} nuts. How many pounds of nuts must be added to make it {R} nuts?
      {name} has won {P} of {A} games. How many games in a row must {he} win to raise that to {R}?
  mix-evaporate:
    like: mix-dilute
    let: P%=2..20 R%=100*P+2..40 A=10..200:10 q=A*P/R
    eq: P*A=R*(A-x)
    say: |
      How much water must evaporate from {A} liters of a {P} salt solution to leave a {R} solution?
      {A} kg of syrup is {P} sugar. How many kg of water must be boiled off to make it {R} sugar?
      A cook reduces {A} ounces of {P} brine until it is {R} salt. How many ounces of water are lost?
      A pan holds {A} liters of sap with {P} sugar. After some water evaporates it has {R} sugar. How much evaporated?
  mix-strength:
    weight: 2
    grade: decimal
    let: P%=5..40:5 Q%=45..90:5 A=2..20 B=2..20 r$=100*(P*A+Q*B)/(A+B)
    eq: x=(A*P+B*Q)/(A+B)*100
    say: |
      {A} {vol} of a {P} {solute} solution are mixed with {B} {vol} of a {Q} solution. What percent of the mixture is {solute}?
      {name} pours together {A} cups of {P} juice and {B} cups of {Q} juice. What percent juice is the blend?
      Find the percent concentration when {A} liters at {P} are combined with {B} liters at {Q}.
      A bar of {A} kg that is {P} silver is melted with {B} kg that is {Q} silver. What is the percentage of silver in the result?
  blend-amounts:
    weight: 3
    let: L$=2..7|2..6:0.5 K$=L+1..L+8 p=2..30 q=2..30 T=p+q R$=(K*p+L*q)/T
    eq: a+b=T;K*a+L*b=R*T
    ask: |
      How many pounds of each are used? => a b
      How many pounds of {mix_a} are used? => a
      How many pounds of {mix_b} are in the mix? => b
    say: |
      A grocer mixes {mix_a} at {K} a pound with {mix_b} at {L} a pound to make {T} pounds worth {R} a pound.
      A blend of {T} pounds sells for {R} per pound. It is made of {mix_a} costing {K} per pound and {mix_b} costing {L} per pound.
      The price per pound is {K} for {mix_a} and {L} for {mix_b}. {name} wants {T} pounds of a mix that costs {R} per pound.
      To get {T} pounds of a {R} per pound mixture, a shop combines {K} per pound {mix_a} and {L} per pound {mix_b}.
  blend-add:
    weight: 2
    let: L$=2..7 R$=L+1..L+4 K$=R+1..R+5 A=4..40 q=A*(R-L)/(K-R)
    eq: K*x+L*A=R*(x+A)
    say: |
      How many pounds of {mix_a} at {K} a pound must be mixed with {A} pounds of {mix_b} at {L} a pound for a mix worth {R} a pound?
      A shop has {A} kg of {mix_b} worth {L} per kg. How much {mix_a} at {K} per kg should be added to make a blend worth {R} per kg?
      {name} adds {mix_a} costing {K} a pound to {A} pounds of {mix_b} costing {L} a pound. The mix costs {R} a pound. How many pounds did {he} add?
      {A} tickets were sold at {L}. How many must be sold at {K} for the average price to be {R}?
  blend-price:
    grade: decimal
    let: K$=6..15 L$=2..5:0.5 A=2..12 B=2..12 r$=(A*K+B*L)/(A+B)
    eq: x=(A*K+B*L)/(A+B)
    say: |
      {A} pounds of {mix_a} at {K} a pound are mixed with {B} pounds of {mix_b} at {L} a pound. What is the mix worth per pound?
      {name} buys {A} {items} at {K} each and {B} at {L} each. What is the average price?
      Find the cost per kg of a blend of {A} kg at {K} per kg and {B} kg at {L} per kg.
      A trader bought {A} shares for {K} each and later {B} for {L} each. What was the mean cost of a share?
work:
  work-together:
    weight: 4
    grade: positive
    let: A=2..12|10..60:5 B=A+1..3*A
    eq: x/A+x/B=1
    say: |
      ~^{name} can {job} in {A} hours. {name2} can {job} in {B} hours. How many hours will it take them together?
      One pipe fills a tank in {A} minutes and another fills it in {B} minutes. How long do both take together?
      Working alone, {name} needs {A} days for a job and {name2} needs {B} days. In how many days can they finish it working together?
      A new printer does a job in {A} minutes, while an old one takes {B}. Find the time when both are used.
  work-other-alone:
    weight: 2
    grade: positive
    let: T=2..12 A=T+1..3*T
    eq: T/A+T/x=1
    say: |
      Together {name} and {name2} can {job} in {T} hours. {name} alone takes {A} hours. How long would {name2} take alone?
      Two pipes fill a pool in {T} hours. One of them alone needs {A} hours. How many hours does the other need?
      {name} can finish a job in {A} days. With a helper it takes {T} days. How long would the helper take alone?
      A machine does an order in {A} hours, and with a second machine in {T} hours. Find the second machine's time alone.
  work-three:
    grade: positive
    let: A=2..8 B=A+1..12 D=B+1..24
    eq: x/A+x/B+x/D=1
    say: |
      Three pipes can fill a tank in {A}, {B} and {D} hours. How long do they take together?
      {name} can {job} in {A} hours, {name2} in {B} and {name3} in {D}. How long does it take all three together?
      Three crews would need {A} days, {B} days and {D} days to pave a road. How many days do they need jointly?
      Alone, three pumps empty a cellar in {A}, {B} and {D} hours. Find the time if all run at once.
  work-drain:
    weight: 2
    grade: positive
    let: A=2..15 B=A+1..3*A
    eq: x/A-x/B=1
    say: |
      A tap fills a tub in {A} minutes and the drain empties it in {B} minutes. With both open, how long does the empty tub take to fill?
      An inlet can fill a pool in {A} hours. A leak can empty it in {B} hours. How many hours does filling take with the leak?
      A tank is emptied by an outlet in {B} hours and filled by a pipe in {A} hours. Starting empty with both running, after how many hours is it full?
      {name} can fill a barrel in {A} minutes, but a hole would drain a full barrel in {B}. How long does {he} need to fill it?
  work-head-start:
    grade: positive
    let: A=5..15 B=4..20 H=2..A-2
    eq: (H+x)/A+x/B=1
    say: |
      {name} can {job} in {A} hours and {name2} in {B} hours. {name} works alone for {H} hours before {name2} joins in. How many more hours do they need?
      One pipe fills a tank in {A} hours and a second in {B}. The first runs for {H} hours, then both run. How long do both run until the tank is full?
      A job takes {name} {A} days or {name2} {B} days. After {name} has done {H} days of it, they finish together. For how many days do they work together?
      A pump that drains a pond in {A} hours has run for {H} hours when another, which needs {B} hours alone, is added. How much longer will it take?
  work-times-as-fast:
    like: work-other-alone
    grade: positive
    let: T=2..18
    eq: T/x+T/(<times>*x)=1
    say: |
      {name2} takes <times> as long as {name} to {job}. Together they take {T} hours. How long does {name} take alone?
      Two pipes fill a tank in {T} minutes. The slow one alone takes <times> as long as the fast one. How long does the fast one take?
      An old machine needs <times> the time of a new one. Both together finish in {T} hours. Find the new machine's time.
      An expert and a trainee do a job together in {T} days. The trainee alone would need <times> as many days as the expert. How many would the expert need?
  work-more-workers:
    weight: 3
    let: A=3..20 B=4..30 N=2..24 q=A*B/N
    eq: N*x=A*B
    say: |
      ^{A} workers can build a wall in {B} days. How many days would {N} workers take?
      It takes {B} hours for {A} pumps to empty a pool. How long would {N} such pumps take?
      A supply of hay feeds {A} horses for {B} days. For how many days would it feed {N} horses?
      {A} people finish a job in {B} days. How many people are needed to finish it in {N} days?
  work-rates-added:
    weight: 2
    let: A=4..40 B=4..40 n=3..20 T=(A+B)*n
    eq: A*x+B*x=T
    say: |
      One machine makes {A} parts an hour and another makes {B}. How many hours do they need together for {T} parts?
      {name} folds {A} flyers a minute and {name2} folds {B}. How long will they take to fold {T}?
      Two hoses give {A} and {B} liters per minute. In how many minutes do they fill a tank of {T} liters?
      Two crews dig a tunnel of {T} meters from opposite ends, at {A} and {B} meters a day. After how many days do they meet?
  work-scaled-output:
    let: A=2..8 B=2..8 r=2..12 T=A*B*r M=2..12 N=2..12
    eq: x=T/A/B*M*N
    say: |
      {A} machines make {T} parts in {B} hours. How many parts do {M} machines make in {N} hours?
      If {A} hens lay {T} eggs in {B} weeks, how many eggs do {M} hens lay in {N} weeks?
      In {B} days, {A} workers earn ${T}. How much do {M} workers earn in {N} days?
      {A} cooks prepare {T} meals in {B} hours. At that pace, how many meals can {M} cooks prepare in {N} hours?
motion:
  distance:
    weight: 3
    grade: decimal
    let: S=30..110:5|20..75 T=2..9|1.5..5.5:0.5
    eq: x=S*T
    say: |
      A {car} travels at {S} {speed} for {T} hours. How far does it go?
      How many {dist} does a {car} cover in {T} hours at {S} {speed}?
      {name} drives for {T} hours. ^{his} average speed is {S} {speed}. What distance does {he} drive?
      A journey takes {T} hours at a steady {S} {speed}. Find its length.
  speed:
    weight: 3
    grade: decimal
    let: s=20..110 T=2..9|1.5..5.5:0.5 D.=s*T
    eq: x=D/T
    say: |
      A {car} goes {D} {dist} in {T} hours. What is its [average|] speed?
      {name} needs {T} hours to drive {D} {dist}. Find {his} average speed in {speed}.
      How fast must a {car} go to cover {D} {dist} in {T} hours?
      A ball rolls {D} cm in {T} seconds. How many cm per second is that?
  travel-time:
    weight: 3
    grade: decimal
    let: S=20..110:5 t=2..9|1.5..5.5:0.5 D=S*t
    eq: x=D/S
    say: |
      How many hours does it take to travel {D} {dist} at {S} {speed}?
      ^A {car} moves at {S} {speed}. How long will it take to go {D} {dist}?
      Two cities are {D} {dist} apart. {name} drives from one to the other at {S} {speed}. How many hours is the trip?
      A robot covers {S} meters a minute. Find the number of minutes it needs for {D} meters.
  distance-minutes:
    grade: decimal
    let: S=12..120:6 M=10|15|20|30|40|45|90 D.=S*M/60
    say: |
      A {car} travels at {S} {speed}. How far does it go in {M} minutes? => S*M/60
      {name} covers {D} {dist} in {M} minutes. What is {his} speed in {speed}? => D/(M/60)
      How many minutes does it take to go {D} {dist} at {S} {speed}? => D/S*60
      A ride lasts {M} minutes at an average of {S} {speed}. How many {dist} long is it? => S*M/60
  two-legs:
    weight: 2
    let: S=30..90:5 T=2..6 U=30..90:5 V=2..6
    eq: x=S*T+U*V
    say: |
      A {car} goes {S} {speed} for {T} hours and then {U} {speed} for {V} hours. How far does it travel?
      {name} drives {T} hours at {S} {speed} and {V} more hours at {U} {speed}. Find the total distance.
      A trip has two stages: {T} hours by bus at {S} {speed} and {V} hours by train at {U} {speed}. How long is it in {dist}?
      Before lunch a driver does {S} {speed} for {T} hours, and after lunch {U} {speed} for {V} hours. How many {dist} is that?
  average-speed:
    weight: 2
    grade: decimal
    let: S=30..90:5 T=2..6 U=30..90:5 V=2..6 A=S*T B=U*V r$=(A+B)/(T+V)
    say: |
      A {car} goes {A} {dist} in {T} hours and then {B} {dist} in {V} hours. What is its average speed? => (A+B)/(T+V)
      {name} drives {T} hours at {S} {speed} and {V} hours at {U} {speed}. Find {his} average speed. => (T*S+V*U)/(T+V)
      A {car} covers {A} {dist} at {S} {speed} and {B} {dist} at {U} {speed}. What is the average speed for the trip? => (A+B)/(A/S+B/U)
      How many hours does it take to go {A} {dist} at {S} {speed} and then {B} {dist} at {U} {speed}? => A/S+B/U
  meet:
    weight: 4
    grade: decimal
    let: S=30..80:5 U=30..90 t=2..7|1.5..4.5:0.5 D=(S+U)*t
    eq: S*x+U*x=D
    say: |
      Two trains start {D} {dist} apart and head toward each other at {S} and {U} {speed}. After how many hours do they meet?
      Two cars leave the same place at the same time in opposite directions. One goes {S} {speed} and the other {U} {speed}. In how many hours will they be {D} {dist} apart?
      {name} and {name2} live {D} {dist} apart and set off toward each other at the same moment. {name} drives at {S} {speed}. ^{name2} drives at {U} {speed}. How long until they meet?
      A {car} heads north at {S} {speed} just as a {car2} heads south from the same point at {U} {speed}. How many hours pass before {D} {dist} separate them?
  apart-after:
    let: S=50..90:5 U=20..S-5 T=2..7
    say: |
      Two cars leave a town in opposite directions at {S} and {U} {speed}. How far apart are they after {T} hours? => S*T+U*T
      Two trucks start together and drive the same way at {S} and {U} {speed}. How far apart are they after {T} hours? => S*T-U*T
      Two trains set out toward each other at {S} and {U} {speed} and meet after {T} hours. How far apart did they start? => S*T+U*T
      {name} drives at {S} {speed} and {name2} at {U} {speed}. How much farther does {name} get in {T} hours? => S*T-U*T
  meet-find-speeds:
    weight: 3
    let: s=25..70 B=4..20 T=2..6 D=T*(2*s+B)
    eq: a=b+B;T*a+T*b=D
    ask: &speeds |
      [Find the speed of each.|How fast is each going?] => a b
      What is the speed of the slower one? => b
      How fast is the faster one? => a
    say: |
      Two cars start {D} {dist} apart, drive toward each other and meet in {T} hours. One is {B} {speed} faster than the other.
      Two trains leave a station in opposite directions. One goes {B} {speed} faster than the other. After {T} hours they are {D} {dist} apart.
      After {T} hours, two buses that left together in opposite directions are {D} {dist} apart. Their speeds differ by {B} {speed}.
      One driver is {B} {speed} faster than another. Heading toward each other from towns {D} {dist} apart, they meet after {T} hours.
  meet-times-speed:
    like: meet-find-speeds
    let: s=8..30 T=2..6 D=T*(s+<times>*s)
    eq: a=<times>*b;T*a+T*b=D
    ask: *speeds
    say: |
      Two boats leave a dock in opposite directions, one <times> as fast as the other. In {T} hours they are {D} {dist} apart.
      A car and a bike start {D} {dist} apart and meet after {T} hours. The car is <times> as fast as the bike.
      One vehicle travels <times> as fast as another. Going opposite ways from one point, they are {D} {dist} apart after {T} hours.
      Two riders approach each other from {D} {dist} away and meet in {T} hours. One's speed is <times> the other's.
  meet-other-speed:
    let: S=30..70 u=30..80 T=2..6 D=T*(S+u)
    eq: T*S+T*x=D
    say: |
      Two trains {D} {dist} apart travel toward each other and meet in {T} hours. One goes {S} {speed}. How fast is the other?
      {name} and {name2} drive off in opposite directions. After {T} hours they are {D} {dist} apart. {name} drives at {S} {speed}. Find {name2}'s speed.
      A bus at {S} {speed} and a van leave towns {D} {dist} apart at once and meet {T} hours later. What is the van's speed?
      Two ships sail opposite ways from a port and are {D} {dist} apart after {T} hours. If one makes {S} {speed}, what does the other make?
  catch-up:
    weight: 3
    grade: decimal
    let: S=20..60:5 U=S+5..S+40:5 H=2..5 t$=S*H/(U-S)
    eq: U*x=S*(x+H)
    say: |
      A {car} leaves at {S} {speed}. {H} hours later a {car2} follows at {U} {speed}. How many hours does the {car2} need to catch up?
      {name} sets out at {S} {speed}, and {name2} takes the same road {H} hours later at {U} {speed}. How long does {name2} drive before overtaking {name}?
      A freight train going {S} {speed} has a head start of {H} hours on an express going {U} {speed}. How long after the express leaves does it draw level?
      A ship sails at {S} {speed}. After {H} hours a speedboat chases it at {U} {speed}. How many hours does the chase last?
  close-gap:
    let: S=20..70 U=S+2..S+30 t=2..9 D=(U-S)*t
    eq: U*x-S*x=D
    say: |
      A car at {U} {speed} is {D} {dist} behind a truck at {S} {speed}. In how many hours will it catch the truck?
      Two trains leave together in the same direction at {U} and {S} {speed}. After how many hours are they {D} {dist} apart?
      {name} walks {S} meters a minute and is {D} meters ahead of {name2}, who walks {U} meters a minute. How many minutes until {name2} catches up?
      How long does a driver at {U} {speed} need to gain {D} {dist} on one at {S} {speed}?
  current:
    weight: 3
    let: s=8..30 w=1..6 T=2..5 V=T+1..T+4 D=(s+w)*T E=(s-w)*V
    eq: T*(a+b)=D;V*(a-b)=E
    ask: |
      What is the speed of the boat in still water? => a
      [Find|What is] the speed of the current? => b
      Find the speed of the boat in still water and the speed of the current. => a b
    say: |
      A boat goes {D} {dist} downstream in {T} hours and {E} {dist} upstream in {V} hours.
      With the current, a boat covers {D} {dist} in {T} hours. Against it, the boat needs {V} hours for {E} {dist}.
      It takes a boat {V} hours to travel {E} {dist} up a river and {T} hours to travel {D} {dist} down it.
      {name}'s boat makes {D} {dist} in {T} hours going with the stream, but only {E} {dist} in {V} hours going against it.
  wind:
    weight: 2
    let: T=2..6 V=T+1..T+2 m=20..120:10 D=T*V*m
    eq: T*(a+b)=D;V*(a-b)=D
    ask: |
      What is the plane's speed in still air? => a
      What is the wind speed? => b
      Find the speed of the plane and of the wind. => a b
    say: |
      A plane flies {D} {dist} with the wind in {T} hours. The return trip against the wind takes {V} hours.
      With a tailwind a flight of {D} {dist} takes {T} hours, and with the same wind as a headwind it takes {V}.
      A plane needs {V} hours to fly {D} {dist} into the wind and {T} hours to fly back.
      Two airports are {D} {dist} apart. A plane takes {T} hours one way with the wind and {V} hours the other way.
  current-known:
    grade: decimal
    let: S=8..25 W=2..6 T=2..6 D=(S+W)*T E=(S-W)*T
    say: |
      A boat does {S} {speed} in still water, and the current is {W} {speed}. How far can it go downstream in {T} hours? => (S+W)*T
      A river flows at {W} {speed}. How many hours does a boat with a still-water speed of {S} {speed} need for {E} {dist} upstream? => E/(S-W)
      A boat goes {D} {dist} downstream in the time it takes to go {E} {dist} upstream. The current is {W} {speed}. Find its speed in still water. => D/(x+W)=E/(x-W)
      A ferry makes {S} {speed} in still water and covers {D} {dist} downstream in {T} hours. How fast is the current? => (S+x)*T=D
  round-trip:
    weight: 2
    grade: decimal
    let: S=20..60:10 U=S+10..80:10 T=2..10 d$=T*S*U/(S+U)
    eq: x/S+x/U=T
    say: |
      {name} drives to a town at {S} {speed} and returns at {U} {speed}. The driving takes {T} hours {all}. How far away is the town?
      A round trip takes {T} hours, at {S} {speed} out and {U} {speed} back. Find the one-way distance.
      A {car} climbs to a pass at {S} {speed} and comes down the same road at {U} {speed}, taking {T} hours in total. How long is the road?
      How far out can a boat go at {S} {speed} if it returns at {U} {speed} and must be back in {T} hours?
  same-route:
    weight: 2
    grade: decimal
    let: S=30..80:5 T=3..8 U=30..100:5 V=2..9 D=5..25:5 r$=S*T/U s$=S*T/V
    say: |
      A trip takes {T} hours at {S} {speed}. How long would it take at {U} {speed}? => U*x=S*T
      {name} drives to the coast in {T} hours at {S} {speed} and back in {V} hours. What is {his} speed on the way back? => V*x=S*T
      A {car} going {S} {speed} needs {T} hours for a route. How fast must it go to do it in {V} hours? => V*x=S*T
      A journey takes {T} hours. At {D} {speed} faster it would take one hour less. Find the original speed. => T*x=(T-1)*(x+D)
  split-trip:
    let: S=30..55:5 U=60..90:5 p=1..5 q=1..5 T=p+q D=S*p+U*q
    eq: a+b=T;S*a+U*b=D
    say: |
      {name} drove {D} {dist} in {T} hours, partly at {S} {speed} and partly at {U} {speed}. How many hours did {he} drive at {S} {speed}? => a
      A trip of {D} {dist} took {T} hours, by bus at {S} {speed} and then by train at {U} {speed}. How long was the train ride? => b
      A truck averages {S} {speed} on back roads and {U} {speed} on the highway. It covers {D} {dist} in {T} hours. Find the time on each. => a b
      In {T} hours a driver goes {D} {dist}, first at {S} {speed}, then at {U} {speed}. How many hours are spent at the higher speed? => b
  train-passing:
    let: S=10..30 T=8..30 L=80..S*T-20:10 B=S*T-L
    say: |
      A train {L} m long moves at {S} m/s. How many seconds does it take to pass completely over a bridge {B} m long? => (L+B)/S
      At {S} meters per second, how long does a train of {L} meters need to clear a tunnel of {B} meters? => (L+B)/S
      A train running at {S} m/s takes {T} seconds to pass a pole. How many meters long is it? => S*T
      A platform is {B} m long. Find the time in seconds for a {L} m train at {S} m/s to cross it entirely. => (L+B)/S

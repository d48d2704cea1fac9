# Fractions, ratios, percentages, interest, units and time.
lists:
  people trait lacks: >-
    students; walk to school; do not walk to school | members; are adults; are not adults | workers; take the bus; do not take the bus | voters; voted yes; did not vote yes |
    children; have a pet; have no pet | seats; are taken; are empty | trees; are oaks; are not oaks | guests; chose fish; did not choose fish | runners; finished the race; did not finish
  big_units small_units factor: >-
    meters; centimeters; 100 | kilometers; meters; 1000 | kilograms; grams; 1000 | liters; milliliters; 1000 | centimeters; millimeters; 10 | feet; inches; 12 | yards; feet; 3 | pounds; ounces; 16 |
    gallons; quarts; 4 | quarts; pints; 2 | pints; cups; 2 | yards; inches; 36 | miles; feet; 5280 | km; m; 1000 | kg; g; 1000 | m; cm; 100 | dollars; cents; 100
  big_time small_time ticks: hours; minutes; 60 | hours; minutes; 60 | minutes; seconds; 60 | days; hours; 24 | weeks; days; 7 | years; months; 12 | hours; seconds; 3600
fraction:
  fractions-add:
    weight: 3
    grade: any
    let: F/={frac}|{frac}|{mixed} G/={frac2}
    say: |
      {calc} {F} <sign> {G}? => F<sign>G
      {F} <sign> {G} [=|] => F<sign>G
      [Add|Find the sum of] {F} and {G}. => F+G
      Subtract {G} from {F}. => F-G
  fractions-multiply:
    weight: 3
    grade: positive
    let: F/={frac}|{frac}|{mixed} G/={frac2}|2..12
    say: |
      {calc} {F} [×|*|times] {G}? => F*G
      {F} ÷ {G} [=|] => F/G
      Multiply {F} by {G}. => F*G
      [Divide {F} by {G}.|What is {F} divided by {G}?] => F/G
  fractions-three:
    grade: any
    let: F/={frac} G/={frac2} H/={frac3}
    say: |
      {F} + {G} <sign> {H} [=|] => F+G<sign>H
      {calc} ({F} <sign> {G}) × {H}? => (F<sign>G)*H
      What is the sum of {F}, {G} and {H}? => F+G+H
      Simplify {F} × {G} + {H}. => F*G+H
  simplify:
    grade: positive
    let: m=2..12 A=m*{ratio_a} B=m*{ratio_b} D=0.05..0.95:0.05 P%=5..95:5
    say: |
      [Simplify|Reduce] {A}/{B}. => A/B
      Write {A}/{B} in [lowest terms|simplest form]. => A/B
      Write {D} as a fraction. => D
      [Convert {P} to|Write {P} as] a [fraction|decimal]. => P
  fraction-of:
    weight: 4
    let: F/={frac} q=2..40 A=q/F
    eq: x=F*A
    say: |
      [What is|Find|Calculate] {F} of {A}?
      ^There are {A} {people}. {F} of them {trait}. How many {trait}?
      {name} has {A} {things} and gives {F} of them to {name2}. How many does {name2} get?
      A trail is {A} km long. {name} has walked {F} of it. How far has {he} walked?
      {name} earns ${A} and saves {F} of it. How much does {he} save?
  fraction-rest:
    weight: 3
    let: F/={frac} q=2..40 A=q/F
    eq: x=A-F*A
    say: |
      Of {A} {people}, {F} {trait}. How many {lacks}?
      ^{name} had ${A}. {he} spent {F} of it. How much is left?
      A book has {A} pages, and {name} has read {F} of them. How many pages remain?
      {F} of the {A} {foods} in a {box} were eaten. How many are still there?
  fraction-whole:
    weight: 3
    let: F/={frac} q=6..200 A=q*F
    eq: F*x=A
    say: |
      {A} {people} {trait}. That is {F} of all the {people}. How many {people} are there?
      {name} has read {A} pages, which is {F} of a book. How many pages does the book have?
      A tank is {F} full when it holds {A} liters. What is its capacity?
      {name} spent {F} of {his} savings on a ${A} {good}. How much had {he} saved?
  fraction-whole-from-rest:
    weight: 2
    let: F/={frac} q=6..200 A=q*(1-F)
    eq: x-F*x=A
    say: |
      {name} spent {F} of {his} money and has ${A} left. How much did {he} have at first?
      {F} of the {people} {trait}. The other {A} {lacks}. How many {people} are there {all}?
      After selling {F} of its {items}, a {shop} has {A} left. How many did it start with?
      A driver has covered {F} of a trip and still has {A} {dist} to go. How long is the trip?
  two-fractions-rest:
    weight: 2
    let: F/={small} G/={small2} A=24..360:12|20..400:20 p=F*A q=G*A
    eq: x=A-F*A-G*A
    say: |
      {name} has ${A}. {he} spends {F} of it on food and {G} of it on books. How much is left?
      Of {A} {things}, {F} are {color} and {G} are {color2}. The rest are {color3}. How many are {color3}?
      A book has {A} pages. {name} reads {F} of the book on {day} and {G} of the book on {next_day}. How many pages are unread?
      A farm of {A} acres has wheat on {F} of its land and corn on {G}. How many acres remain?
  fraction-of-remainder:
    weight: 2
    let: F/={small} G/={frac} A=24..360:12|20..400:20 p=F*A q=G*(A-p)
    eq: a=A-F*A;x=a-G*a
    say: |
      {name} had ${A}. {he} spent {F} of it on a {good} and {G} of the remainder on food. How much is left?
      A baker made {A} {baked}, sold {F} of them in the morning and {G} of the rest in the afternoon. How many were not sold?
      From a tank of {A} liters, {F} is used. Then {G} of what remains is used. How many liters are left?
      {name} gives {F} of {his} {A} {things} to {name2} and {G} of the remaining ones to {name3}. How many does {name3} get? => a=A-F*A;x=G*a
  two-fractions-whole:
    let: F/={small} G/={small2} q=24..360:12|20..400:20 A=q*(1-F-G)
    eq: x-F*x-G*x=A
    say: |
      {name} spends {F} of {his} pay on rent and {G} of it on food, leaving ${A}. What is {his} pay?
      In an orchard, {F} of the trees are apple and {G} are pear. The other {A} are plum. How many trees are there?
      A pole has {F} of its length in mud, {G} in water and {A} cm in the air. How long is it?
      After reading {F} of a book one day and {G} of it the next, {name} has {A} pages left. How long is the book?
  fraction-of-fraction:
    grade: positive
    let: F/={frac} G/={frac2}
    eq: x=G*F
    say: |
      What is {G} of {F}?
      {F} of a pie is left. {name} eats {G} of that. What fraction of the whole pie does {he} eat?
      In a class, {F} of the students are girls, and {G} of the girls play {sport}. What fraction of the class are girls who play {sport}?
      A recipe calls for {F} cup of {stuff}. How much is needed for {G} of the recipe?
  nested-fraction-count:
    like: fraction-of
    let: F/={frac} G/={small} A=24..480:12|20..400:20 p=F*A q=G*p
    eq: x=G*F*A
    say: |
      A school has {A} students. {F} of them play a sport, and {G} of those play {sport}. How many play {sport}?
      Find {G} of {F} of {A}.
      Of {A} {things}, {F} are {color}. {G} of the {color} ones are new. How many new {color} {things} are there?
      {name} saves {F} of ${A} and gives {G} of the savings to charity. How much goes to charity?
  amounts-add:
    weight: 2
    grade: positive
    let: F/={frac}|{mixed} G/={frac2}|{mixed2}
    eq: x=F+G
    say: |
      {name} walked {F} km in the morning and {G} km in the evening. How far did {he} walk {all}?
      A recipe uses {F} cups of {stuff} and {G} cups of {stuff2}. How many cups is that together?
      {name} practiced for {F} hours on {day} and {G} hours on {next_day}. Find the total time in hours.
      A plant was {F} inches tall and grew {G} inches. How tall is it now?
  amounts-subtract:
    weight: 2
    grade: positive
    let: F/={mixed}|3..8 G/={frac}|{mixed2} F>G
    eq: x=F-G
    say: |
      A jug holds {F} liters of {drink}. {name} pours out {G} liters. How much is left?
      {name} ran {F} miles and {name2} ran {G} miles. How much farther did {name} run?
      From a {rope} {F} feet long, a piece of {G} feet is cut. What length remains?
      A recipe needs {F} cups of {stuff}, but {name} has only {G} cups. How much more does {he} need?
  fraction-left:
    weight: 2
    grade: positive
    let: F/={small} G/={small2}
    say: |
      {name} ate {F} of a pizza and {name2} ate {G} of it. What fraction is left? => 1-F-G
      {name} painted {F} of a fence on {day} and {G} on {next_day}. What part of the fence has {he} painted? => F+G
      A garden is {F} roses and {G} tulips, and the rest is grass. What fraction is grass? => 1-F-G
      {F} of the {people} {trait}. What fraction {lacks}? => 1-F
  amount-times:
    weight: 2
    grade: positive
    let: F/={frac}|{mixed} N=3..24
    eq: x=N*F
    say: |
      One batch takes {F} cups of {stuff}. How many cups do {N} batches take? => F*N
      {name} runs {F} miles every day. How far does {he} run in {N} days? => F*N
      How much do {N} bags weigh if each weighs {F} kg?
      {N} bows each need {F} yards of ribbon. How much ribbon is needed?
  amount-divided:
    weight: 2
    grade: positive
    let: F/={frac} q=4..40 A=q*F A>1 N=2..8 G/={frac2}|{mixed}
    say: |
      How many pieces of {F} meter can be cut from {A} meters of {rope}? => A/F
      A serving is {F} cup. How many servings are in {A} cups of {drink}? => A/F
      {N} friends share {G} pounds of {crop} equally. How many pounds does each get? => G/N
      {name} has {A} kg of {stuff} and fills bags of {F} kg each. How many bags does {he} fill? => A/F
  what-fraction:
    weight: 2
    grade: positive
    let: A=2..30 B=2..30 T=A+B
    say: |
      {A} of the {T} {people} {trait}. What fraction {trait}? => A/T
      There are {A} {sort_a} and {B} {sort_b} {in_place}. What fraction of them are {sort_b}? => B/(A+B)
      A cake is cut into {T} equal slices and {A} are eaten. What fraction is left? => (T-A)/T
      What fraction of {T} is {A}? => A/T
  tank-levels:
    let: F/={small} G/={frac} G>F q=12..240:4 A=q*(G-F)
    eq: F*x+A=G*x
    say: |
      A tank is {F} full. After {A} liters are added, it is {G} full. What is its capacity?
      Adding {A} gallons takes a barrel from {F} full to {G} full. How much does the barrel hold?
      {name} had read {F} of a book. After {A} more pages {he} had read {G} of it. How many pages does it have?
      A {venue} was {F} full. Then {A} more people came and it was {G} full. How many seats does it have?
ratio:
  ratio-share:
    weight: 4
    let: K={ratio_a} L={ratio_b} m=2..40 T=(K+L)*m
    eq: a=K*c;b=L*c;a+b=T
    ask: |
      How much does {name} get? => a
      What is {name2}'s share? => b
      How much does each get? => a b
    say: |
      {name} and {name2} share ${T} in the ratio {K}[:| to | : ]{L}.
      A prize of ${T} is divided between {name} and {name2} in the ratio {K}:{L}.
      For every ${K} that {name} gets, {name2} gets ${L}. Together they get ${T}.
      [Divide|Split|Share] {T} in the ratio {K}:{L}. => a b
  ratio-count:
    weight: 3
    let: K={ratio_b} L={ratio_a} m=2..30 T=(K+L)*m
    eq: a=K*c;b=L*c;a+b=T
    ask: &sorts |
      How many {sort_a} are there? => a
      [How many {sort_b} are there?|Find the number of {sort_b}.] => b
      How many of each are there? => a b
    say: |
      ^The ratio of {sort_a} to {sort_b} {in_place} is {K}[:| to ]{L}. There are {T} {whole} {all}.
      Among {T} {whole} {in_place}, there are {K} {sort_a} for every {L} {sort_b}.
      There are {T} {sort_a} and {sort_b} {in_place}, in the ratio {K}:{L}.
      {sort_a} outnumber {sort_b} by {K} to {L} {in_place}, and together they number {T}.
  ratio-numbers:
    weight: 3
    let: K={ratio_a} L={ratio_b} m=2..30 T=(K+L)*m
    eq: a=K*c;b=L*c;a+b=T
    ask: &numbers |
      <both> => a b
      [What is|Find] the {smaller} [number|one]? => a
      [What is|Find] the {larger} [number|one]? => b
    say: |
      Two numbers are in the ratio {K}[:| to ]{L}. Their sum is {T}.
      The sum of two numbers is {T}, and their ratio is {K}:{L}.
      The ratio of two numbers that add up to {T} is {K} to {L}.
      Find two numbers in the ratio {K}:{L} whose sum is {T}. => a b
  ratio-difference:
    weight: 2
    let: K={ratio_a} L={ratio_b} m=2..30 D=(L-K)*m
    eq: a=K*c;b=L*c;b-a=D
    ask: *numbers
    say: |
      Two positive numbers are in the ratio {K}:{L} and differ by {D}.
      The difference of two positive numbers is {D}. Their ratio is {K} to {L}.
      The ratio of {sort_a} to {sort_b} is {K}:{L}. There are {D} more {sort_b} than {sort_a}. How many {sort_a} are there? => a
      {name} and {name2} share money in the ratio {K}:{L}, and {name2} gets ${D} more. How much is shared? => a+b
  ratio-one-known:
    weight: 3
    let: K={ratio_a} L={ratio_b} m=2..25 A=K*m B=L*m
    say: |
      The ratio of {sort_a} to {sort_b} is {K}:{L}. There are {A} {sort_a}. How many {sort_b} are there? => x/A=L/K
      There are {K} {sort_a} for every {L} {sort_b} {in_place}. With {B} {sort_b}, how many {sort_a} are there? => x/B=K/L
      Paint is mixed from {color} and {color2} in the ratio {K} to {L}. How many cans of {color} go with {B} cans of {color2}? => x/B=K/L
      {color} and {color2} {things} are in the ratio {K}:{L}. If {A} are {color}, how many {things} are there {all}? => a/A=L/K;x=A+a
  ratio-three:
    weight: 2
    let: K=1..3 L=K+1..5 M=L+1..9 m=2..30 T=(K+L+M)*m
    eq: a=K*d;b=L*d;c=M*d;a+b+c=T
    ask: |
      What is the largest part? => c
      Find the smallest part. => a
      Find all three parts. => a b c
    say: |
      ${T} is divided in the ratio {K}:{L}:{M}.
      A {rope} of {T} {len} is cut into three parts in the ratio {K}:{L}:{M}.
      Three numbers in the ratio {K} : {L} : {M} add up to {T}. Find the numbers. => a b c
      Cement, sand and gravel are mixed in the ratio {K}:{L}:{M}. How much sand is in {T} kg of the mix? => b
  ratio-changed:
    let: K={ratio_a} L={ratio_b} m=2..9 M={ratio_a2} N={ratio_b2} A=(M*L*m-N*K*m)/(N-M)
    eq: a=K*c;b=L*c;N*(a+A)=M*(b+A)
    ask: *numbers
    say: |
      Two numbers are in the ratio {K}:{L}. If {A} is added to each, the ratio becomes {M}:{N}.
      When both of two numbers are increased by {A}, their ratio changes from {K}:{L} to {M}:{N}.
      The ages of two cousins are in the ratio {K}:{L}. In {A} years the ratio will be {M}:{N}. How old is the younger now? => a
      The ratio of two numbers is {K} to {L}, and adding {A} to both makes it {M} to {N}.
  unit-rate-cost:
    weight: 4
    grade: decimal
    let: N=2..12 p$=2..15|0.25..5:0.05 A$=N*p M=2..30
    eq: x=A/N*M
    say: |
      ^{N} {items} cost {A}. How much do {M} {items} cost?
      {name} pays {A} for {N} {mass} of {crop}. At that rate, what would {M} {mass} cost?
      {items} are sold at {N} for {A}. Find the price of {M}.
      {name} earns {A} for {N} hours of work. How much does {he} earn for {M} hours?
  unit-rate-amount:
    weight: 3
    let: N=2..12 r=3..45 A=N*r M=2..30
    eq: x=A/N*M
    say: |
      A {car} goes {A} {dist} on {N} {vol} of fuel. How far can it go on {M} {vol}?
      {maker} {makes} {A} {product} in {N} hours. How many {product} is that in {M} hours?
      {name} types {A} words in {N} minutes. At the same pace, how many words can {he} type in {M} minutes?
      {N} {boxes} hold {A} {things}. How many {things} do {M} {boxes} hold?
  unit-rate-inverse:
    weight: 2
    let: N=2..12 r=3..30 A=N*r m=2..30 B=r*m
    eq: x=B/(A/N)
    say: |
      {name} reads {A} pages in {N} days. At this rate, how many days will {B} pages take?
      {N} {items} cost ${A}. How many can be bought for ${B}?
      A car uses {N} gallons for {A} miles. How many gallons does it need for {B} miles?
      A printer does {A} pages in {N} minutes. How long does it need for {B} pages?
  recipe:
    weight: 2
    grade: positive
    let: N=2|4|6|8|12 A/=2..6|{mixed}|{frac} M=3..36:3 G=100..600:50
    say: |
      A recipe for {N} people uses {A} cups of {stuff}. How many cups are needed for {M} people? => A/N*M
      It takes {G} grams of {stuff} to make {N} {baked}. How many grams are needed for {M}? => G/N*M
      {name} needs {A} liters of {drink} for every {N} guests. How much does {he} need for {M} guests? => A/N*M
      A dish that serves {N} calls for {G} ml of milk. Scale the milk for {M} servings. => G/N*M
  map-scale:
    weight: 2
    grade: decimal
    let: S=5..50:5 A=2..15|1.5..9.5:0.5 D.=S*A N=2..4
    say: |
      On a map, 1 cm stands for {S} km. Two towns are {A} cm apart on the map. What is the real distance in km? => A*S
      A map's scale is 1 inch to {S} miles. How many inches show {D} miles? => D/S
      On a plan, {N} cm represent {S} m. How many meters do {A} cm represent? => S/N*A
      A model is built at a scale of 1:{S}. It is {A} cm long. How many cm long is the real thing? => A*S
  shadow:
    grade: decimal
    let: A=2..8 B=2..12 m=2..12 D=B*m
    eq: x/D=A/B
    say: |
      A pole {A} m tall casts a shadow of {B} m. At the same time a tree's shadow is {D} m. How tall is the tree?
      A photo {A} inches wide and {B} inches long is enlarged to a length of {D} inches. What is its new width?
      Two triangles are similar. Sides of {A} and {B} in the first match sides of x and {D} in the second. Find x.
      A ramp rises {A} cm for every {B} cm across. How much does it rise over {D} cm?
percent:
  percent-of:
    weight: 4
    grade: decimal
    let: P%={pct}|1..99|75|150 A=20..900:10|8..200
    eq: x=P*A
    say: |
      {calc} {P} of {A}?
      {P} of {A} [=|is what number?|]
      {name} saves {P} of {his} ${A} pay. How much does {he} save?
      What is a {P} tip on a bill of ${A}?
      The sales tax is {P}. How much tax is due on a ${A} {good}?
  percent-count:
    weight: 3
    let: P%=5..95:5 A=20..800:20
    ask: |
      How many {trait}? => P*A
      How many {people} {lacks}? => A*(1-P)
    say: |
      ^There are {A} {people}. {P} of them {trait}.
      A count of {A} {people} shows that {P} {trait}.
      {P} of {A} {people} {trait}.
      {name} got {P} of the {A} questions on a test right. How many did {he} get right? => P*A
  what-percent:
    weight: 4
    grade: decimal
    let: B=20|25|40|50|80|200|60|120|150|75|300 p=5..95:5|2..98:2 A=B*p/100
    eq: x=A/B*100
    say: |
      [What percent of {B} is {A}?|{A} is what percent of {B}?]
      {name} scored {A} out of {B} on a test. What percent is that?
      Of {B} {people}, {A} {trait}. What percentage {trait}?
      [Write|Express] {A}/{B} as a percent.
      A team won {A} of its {B} games. What percent did it not win? => (B-A)/B*100
  percent-of-parts:
    grade: decimal
    let: T=20|25|40|50|80|200 A=2..T-2 B=T-A
    eq: x=A/(A+B)*100
    say: |
      There are {A} {sort_a} and {B} {sort_b} {in_place}. What percent are {sort_a}?
      A team has {A} wins and {B} losses. What percentage of its games did it win?
      {name} got {A} answers right and {B} wrong. Find {his} score as a percent.
      {A} grams of salt are dissolved in {B} grams of water. What percent of the solution is salt?
  percent-whole:
    weight: 3
    let: P%={pct}|75|80 q=20..600:10 A=P*q
    eq: P*x=A
    say: |
      [{A} is {P} of what number?|{P} of what number is {A}?]
      {P} of a number is {A}. <which>
      {A} {people} {trait}, which is {P} of all the {people}. How many {people} are there?
      {name} paid a deposit of ${A}, or {P} of the price. What is the full price?
  discount:
    weight: 4
    grade: decimal
    let: P%={pct} A$=10..400:5|12..99
    ask: |
      [What is the sale price?|What does it cost now?|Find the new price.] => A*(1-P)
      How much does a buyer pay? => A*(1-P)
      [How much is the discount?|How much money is saved?] => P*A
    say: |
      ^A {good} costs {A}. It is on sale for {P} off.
      A {shop} cuts the price of a {A} {good} by {P}.
      There is a {P} discount on a {good} that is marked {A}.
      What is {P} off {A}? => A*(1-P)
  tax-total:
    weight: 3
    grade: decimal
    let: P%=4..10|15|18|20 A$=10..400:5|12..99
    eq: x=A*(1+P)
    say: |
      ^A {good} costs {A} before tax. The sales tax is {P}. What is the total cost?
      A meal costs {A}, and {name} adds a {P} tip. How much does {he} pay {all}?
      A {shop} buys a {good} for {A} and marks it up by {P}. Find the selling price.
      What is {A} plus {P} tax?
  percent-grow:
    weight: 3
    let: P%={pct} A=100..9000:100
    say: |
      A town of {A} people grows by {P}. What is its new population? => A*(1+P)
      {name} earns ${A} a month and gets a {P} raise. What is {his} new pay? => A*(1+P)
      Increase {A} by {P}. => A*(1+P)
      [Decrease|Reduce] {A} by {P}. => A*(1-P)
      A lake had {A} fish, and the number fell by {P}. How many are there now? => A*(1-P)
  percent-increase:
    weight: 2
    grade: decimal
    let: A=20..400:10 p={pct} B=A*(100+p)/100
    eq: x=(B-A)/A*100
    say: |
      The price of a {good} rose from ${A} to ${B}. What is the percent increase?
      Find the percentage change from {A} to {B}.
      A club has {B} members, up from {A} last year. By what percent did it grow?
      A trader buys a {good} for ${A} and sells it for ${B}. What is the profit percent?
  percent-decrease:
    weight: 2
    grade: decimal
    let: A=20..400:10 p={pct} B=A*(100-p)/100
    eq: x=(A-B)/A*100
    say: |
      A {good} is reduced from ${A} to ${B}. What is the percent discount?
      What is the percent decrease from {A} to {B}?
      Attendance fell to {B} from {A}. By what percentage did it fall?
      {name} bought a {good} for ${A} and sold it for ${B}. Find the loss percent.
  before-discount:
    weight: 3
    grade: decimal
    let: P%={pct} q=20..400:5 A$=q*(1-P)
    eq: x*(1-P)=A
    say: |
      After a {P} discount, a {good} costs {A}. What was the original price?
      ^{name} paid {A} for a {good}. It was {P} off. Find the regular price.
      Selling a {good} for {A} means a loss of {P}. What did it cost?
      {name} takes home {A} after {P} is deducted for tax. What is {his} pay before tax?
  before-increase:
    weight: 3
    grade: decimal
    let: P%={pct}|6|7 q=20..600:10 A$=q*(1+P)
    eq: x*(1+P)=A
    say: |
      A {good} costs {A} including {P} tax. What is the price before tax?
      After a {P} raise, {name} earns {A} a week. What did {he} earn before?
      A {shop} sells a {good} for {A} at a profit of {P}. Find the cost price.
      A fare went up by {P} and is now {A}. What was it before?
  discount-then-tax:
    weight: 2
    grade: decimal
    let: P%=10..50:5 Q%=5|8|10|20 A$=20..400:20
    say: |
      A {A} {good} is {P} off, and then {Q} tax is added. What is the final price? => A*(1-P)*(1+Q)
      A price of {A} is cut by {P} and then by a further {Q}. What is it now? => A*(1-P)*(1-Q)
      A share worth {A} rises {P} and then falls {Q}. Find its value. => A*(1+P)*(1-Q)
      A rent of {A} goes up {P} one year and {Q} the next. What is the rent after that? => A*(1+P)*(1+Q)
  basket-percent:
    grade: decimal
    let: N=2..8 A$=4..40 B$=5..60 P%=5|8|10|15|20|25
    say: |
      {name} buys {N} {items} at {A} each and pays {P} tax. What is the total? => N*A*(1+P)
      {name} buys a {item} for {A} and a {good} for {B} with a coupon for {P} off everything. What does {he} pay? => (A+B)*(1-P)
      Tickets are {A} each, with {P} off for groups. What does a group of {N} pay? => N*A*(1-P)
      {name} is paid {B} a day plus {P} of {his} sales. Today {he} sold {N} {items} at {A} each. What did {he} earn? => B+P*N*A
  percent-rest:
    let: P%=10..45:5 Q%=10..40:5 A=40..900:20 R=A*(1-P-Q)
    say: |
      Of {A} students, {P} walk and {Q} cycle. The rest take the bus. How many take the bus? => A*(1-P-Q)
      {name} spends {P} of {his} pay on rent and {Q} on food and has ${R} left. What is {his} pay? => x*(1-P-Q)=R
      A school has {A} students. {P} are in a club, and {Q} of those are in the choir. How many are in the choir? => Q*P*A
      What is {P} of {Q} of {A}? => P*Q*A
    grade: decimal
interest:
  simple-interest:
    weight: 3
    grade: decimal
    let: A$=200..9000:100 P%=2..12|2.5..7.5:0.5 T=2..8
    ask: |
      How much interest is that {all}? => A*P*T
      [Find|What is] the total interest? => A*P*T
      What is the total amount with interest at the end? => A+A*P*T
    say: |
      {name} [invests|deposits] {A} at {P} simple interest per year for {T} years.
      A loan of {A} runs for {T} years. ^The simple interest rate is {P} a year.
      An account pays {P} annual simple interest. {name} leaves {A} in it for {T} years.
      Find the simple interest on {A} at {P} [per annum|a year|] for {T} years. => A*P*T
  interest-months:
    grade: decimal
    let: A$=600..9000:600 P%=2..12 M=3|4|6|8|9|18
    eq: x=A*P*M/12
    say: |
      What is the simple interest on {A} for {M} months at {P} a year?
      {name} borrows {A} for {M} months at an annual simple rate of {P}. How much interest does {he} owe?
      A deposit of {A} earns {P} simple interest yearly. How much does it earn in {M} months?
      At {P} per annum, find the simple interest that {A} brings over {M} months.
  interest-unknown:
    weight: 2
    grade: decimal
    let: A$=200..9000:100 P%=2..12 T=2..8 I$=A*P*T
    say: |
      {A} earned {I} in simple interest over {T} years. What was the annual rate in percent? => A*x/100*T=I
      How many years does it take {A} to earn {I} at {P} simple interest? => A*P*x=I
      What principal earns {I} in {T} years at {P} simple interest? => x*P*T=I
      {name} paid {I} of simple interest on a {T}-year loan at {P}. How much did {he} borrow? => x*P*T=I
  compound:
    weight: 2
    grade: positive
    let: A$=500..9000:500 P%=2..10 T=2..4
    eq: x=A*(1+P)^T
    say: |
      {name} invests {A} at {P} compounded annually. How much is it worth after {T} years?
      Find the amount after {T} years on {A} at {P} compound interest per year.
      What is the compound interest on {A} for {T} years at {P} a year? => A*(1+P)^T-A
      A machine worth {A} loses {P} of its value every year. What is it worth after {T} years? => A*(1-P)^T
  two-accounts:
    weight: 4
    let: P%=2..7 Q%=100*P+1..12 p=500..9000:500 q=500..9000:500 T$=p+q I$=P*p+Q*q
    eq: a+b=T;P*a+Q*b=I
    ask: &accounts |
      How much was invested at each rate? => a b
      How much was invested at {P}? => a
      Find the amount at {Q}. => b
    say: |
      {name} invested {T}, part at {P} and the rest at {Q}. ^The interest after one year was {I}.
      A total of {T} is split between two accounts paying {P} and {Q} a year. Together they earn {I} a year.
      A club earns {I} in yearly interest on {T}, some of it in bonds at {P} and the remainder in a fund at {Q}.
      Two investments add up to {T}. One returns {P} and the other {Q}, for an annual income of {I}.
  two-accounts-related:
    weight: 2
    let: P%=2..7 Q%=100*P+1..12 p=500..6000:500 D$=200..3000:200 I$=P*p+Q*(p+D) J$=P*p+Q*<times>*p
    eq: b=a+D;P*a+Q*b=I
    ask: *accounts
    say: |
      {name} invests some money at {P} and {D} more than that at {Q}. The yearly interest is {I}.
      One account pays {P}. Another pays {Q} and holds {D} more. In a year they earn {I} together.
      {name} puts <times> as much money in an account at {Q} as in one at {P} and earns {J} a year. How much is invested at {P}? => a=<times>*x;Q*a+P*x=J
      An amount is invested at {P} and <times> that amount at {Q}. The annual interest totals {J}. Find both amounts. => y=<times>*x;P*x+Q*y=J
units:
  to-small:
    weight: 3
    grade: decimal
    let: A=2..40|1.5..9.5:0.5
    eq: x=A*{factor}
    say: |
      How many {small_units} are [there|] in {A} {big_units}?
      [Convert|Change] {A} {big_units} [to|into] {small_units}.
      {A} {big_units} [is how many {small_units}?|in {small_units}|= __ {small_units}]
      {name} wrote down {A} {big_units}. What is that in {small_units}?
  to-big:
    weight: 3
    grade: decimal
    let: q=2..30|1.5..9.5:0.5 A=q*{factor}
    eq: x=A/{factor}
    say: |
      How many {big_units} [is|are|make] {A} {small_units}?
      [Convert|Change] {A} {small_units} [to|into] {big_units}.
      {A} {small_units} [equals how many {big_units}?|to {big_units}|= __ {big_units}]
      Express {A} {small_units} in {big_units}.
  mixed-units:
    weight: 2
    let: A=2..12 B=2..{factor}-1
    with: big_units small_units factor = meters; centimeters; 100 | feet; inches; 12 | pounds; ounces; 16 | kg; g; 1000 | km; m; 1000 | liters; ml; 1000
    eq: x=A*{factor}+B
    say: |
      How many {small_units} are in {A} {big_units} [and|] {B} {small_units}?
      Write {A} {big_units} {B} {small_units} in {small_units}.
      {name} measures {A} {big_units} and {B} {small_units}. How many {small_units} is that?
      Add {A} {big_units} and {B} {small_units}, giving the answer in {small_units}.
  convert-and-subtract:
    weight: 2
    let: A=2..6 B=150..950:50 D=15..95:5 E=3..11
    say: |
      A bottle holds {A} liters. {name} pours out {B} ml. How many milliliters are left? => A*1000-B
      From {A} meters of {rope}, {D} cm are cut off. How many centimeters remain? => A*100-D
      A bag has {A} kg of {stuff}, and a recipe uses {B} g. How many grams are left? => A*1000-B
      A board is {A} feet long. {name} saws off {E} inches. How many inches long is it now? => A*12-E
  convert-and-divide:
    weight: 2
    let: A=2..12 B=100|125|200|250|500 D=10|20|25|50 E=2|3|4|6
    say: |
      How many glasses of {B} ml can be filled from {A} liters of {drink}? => A*1000/B
      A {rope} {A} m long is cut into pieces of {D} cm. How many pieces are there? => A*100/D
      {A} kg of {stuff} is packed in bags of {B} grams. How many bags are filled? => A*1000/B
      How many {E}-inch strips can be cut from {A} feet of tape? => A*12/E
  multiply-and-convert:
    grade: decimal
    let: N=4..30 B=150..800:50 D=20..90:5 M=15|30|45|90
    say: |
      {name} runs {N} laps of a {B} m track. How many kilometers is that? => N*B/1000
      A can holds {B} ml. How many liters are in {N} cans? => N*B/1000
      {N} tiles, each {D} cm long, are laid in a row. How many meters long is the row? => N*D/100
      A {food} costs {D} cents. How many dollars do {N} cost? => N*D/100
  given-factor:
    grade: positive
    let: A=2..60 R=1.1..1.9:0.05
    say: |
      One inch is 2.54 cm. How many centimeters are {A} inches? => A*2.54
      If 1 mile is about 1.6 km, how many kilometers is {A} miles? => A*1.6
      One euro buys {R} dollars. How many dollars do {A} euros buy? => A*R
      A kilogram is about 2.2 pounds. A dog weighs {A} kg. What is that in pounds? => A*2.2
  temperature-scales:
    grade: integer
    let: A=-10..100:5 B=A*9/5+32
    say: |
      Use F = 9/5 C + 32 to convert {A}°C to Fahrenheit. => (9/5)*A+32
      Convert {A} degrees Celsius to Fahrenheit. => (9/5)*A+32
      What is {B}°F in Celsius? => (B-32)*5/9
      It is {B} degrees Fahrenheit. Given C = (F - 32) × 5/9, find the temperature in Celsius. => (B-32)*5/9
time:
  time-to-small:
    weight: 2
    let: A=2..15|1.5..4.5:0.5
    eq: x=A*{ticks}
    say: |
      How many {small_time} are [there|] in {A} {big_time}?
      Convert {A} {big_time} to {small_time}.
      Something lasts {A} {big_time}. How long is that in {small_time}?
      {A} {big_time} [in {small_time}|is how many {small_time}?]
  time-to-big:
    grade: decimal
    let: q=2..15|1.5..4.5:0.5 A=q*{ticks}
    eq: x=A/{ticks}
    say: |
      How many {big_time} is {A} {small_time}?
      Change {A} {small_time} into {big_time}.
      {name} waited {A} {small_time}. How many {big_time} did {he} wait?
      Express {A} {small_time} in {big_time}.
  time-mixed:
    let: A=2..9 B=5..55 D=2..6
    say: |
      A film lasts {A} hours [and|] {B} minutes. How many minutes is that? => A*60+B
      {name} ran a race in {A} minutes {B} seconds. What is {his} time in seconds? => A*60+B
      How many days are {A} weeks and {D} days? => A*7+D
      A child is {A} years and {D} months old. How many months old is the child? => A*12+D
  time-two-steps:
    let: A=2..9
    say: |
      How many minutes are there in {A} days? => A*24*60
      How many hours are in {A} weeks? => A*7*24
      Find the number of seconds in {A} days. => A*24*60*60
      How many hours are there in {A} years of 365 days? => A*365*24
  elapsed:
    weight: 2
    let: H=1..8 M=10..55:5 J=H+1..H+3 N=10..55:5
    eq: x=(J*60+N)-(H*60+M)
    say: |
      A {event} starts at {H}:{M} and ends at {J}:{N}. How many minutes does it last?
      How many minutes are there from {H}:{M} pm to {J}:{N} pm?
      {name} left home at {H}:{M} and arrived at {J}:{N}. How long was the trip in minutes?
      It is {H}:{M}. The train leaves at {J}:{N}. How many minutes are left?
  hours-across-noon:
    let: H=6..11 J=1..7 R$=9..25
    say: |
      A {shop} opens at {H} am and closes at {J} pm. How many hours is it open? => 12-H+J
      {name} works from {H} am to {J} pm at {R} an hour. How much does {he} earn? => (12-H+J)*R
      {name} falls asleep at {H} pm and wakes at {J} am. How many hours does {he} sleep? => 12-H+J
      How many hours pass between {H} in the morning and {J} in the afternoon? => 12-H+J
  time-budget:
    weight: 2
    grade: decimal
    let: M=10|15|20|30|45 N=4..16:2 H=2..6 R=4..70
    say: |
      {name} practices {M} minutes a day for {N} days. How many hours is that? => M*N/60
      How many lessons of {M} minutes fit in {H} hours? => H*60/M
      A machine makes {R} parts a minute. How many does it make in {H} hours? => R*H*60
      {name} has {H} hours for homework and has used {M} minutes. How many minutes are left? => H*60-M

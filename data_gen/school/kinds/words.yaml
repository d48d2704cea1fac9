# Word lists that any kind may use. Rows are parted by " | " and columns by "; ".
lists:
  name he him his: >-
    Amara; she; her; her | Ben; he; him; his | Carla; she; her; her | Dev; he; him; his | Elena; she; her; her | Farid; he; him; his | Grace; she; her; her | Hugo; he; him; his | Imani; she; her; her | Jack; he; him; his |
    Keiko; she; her; her | Luis; he; him; his | Maya; she; her; her | Noah; he; him; his | Olivia; she; her; her | Pavel; he; him; his | Rosa; she; her; her | Sam; he; him; his | Tara; she; her; her | Umar; he; him; his |
    Vera; she; her; her | Wei; he; him; his | Yara; she; her; her | Zach; he; him; his | Anna; she; her; her | Tom; he; him; his | Mary; she; her; her | John; he; him; his | Priya; she; her; her | Ravi; he; him; his |
    Lucy; she; her; her | Peter; he; him; his | Sofia; she; her; her | Kofi; he; him; his | Emma; she; her; her | Liam; he; him; his | Nadia; she; her; her | Omar; he; him; his | Jill; she; her; her | Bob; he; him; his |
    Mei; she; her; her | Diego; he; him; his | Hannah; she; her; her | Ethan; he; him; his | Aisha; she; her; her | Marcus; he; him; his | Chloe; she; her; her | Ivan; he; him; his | Kate; she; her; her | Jamal; he; him; his |
    Sara; she; her; her | Mike; he; him; his | Ines; she; her; her | Theo; he; him; his | Bella; she; her; her | Kenji; he; him; his | Fatima; she; her; her | Owen; he; him; his | Ruth; she; her; her | David; he; him; his
  thing things: >-
    marble; marbles | sticker; stickers | stamp; stamps | shell; shells | bead; beads | pencil; pencils | crayon; crayons | button; buttons | balloon; balloons | postcard; postcards | toy car; toy cars |
    baseball card; baseball cards | comic; comics | badge; badges | magnet; magnets | eraser; erasers | block; blocks | ribbon; ribbons | acorn; acorns | book; books | token; tokens | pebble; pebbles | key ring; key rings | bottle cap; bottle caps | pen; pens | photo; photos
  food foods: >-
    apple; apples | orange; oranges | cookie; cookies | muffin; muffins | peach; peaches | plum; plums | cupcake; cupcakes | pear; pears | mango; mangoes | bagel; bagels | donut; donuts | banana; bananas | candy; candies | sandwich; sandwiches | brownie; brownies | dumpling; dumplings | pretzel; pretzels | egg; eggs
  baked: cookies | muffins | cupcakes | rolls | pies | scones | brownies | tarts | buns | bagels
  item items: >-
    notebook; notebooks | pen; pens | mug; mugs | candle; candles | magazine; magazines | plant; plants | poster; posters | folder; folders | sandwich; sandwiches | smoothie; smoothies | taco; tacos | ruler; rulers | marker; markers | puzzle; puzzles | towel; towels | ball; balls | melon; melons | kite; kites | burger; burgers | battery; batteries
  good goods: >-
    jacket; jackets | bicycle; bicycles | phone; phones | lamp; lamps | watch; watches | camera; cameras | guitar; guitars | tent; tents | desk; desks | coat; coats | printer; printers | skateboard; skateboards | backpack; backpacks | sweater; sweaters | chair; chairs | rug; rugs | scooter; scooters | dress; dresses
  box boxes: box; boxes | bag; bags | pack; packs | basket; baskets | carton; cartons | crate; crates | packet; packets | tin; tins | jar; jars | case; cases
  color: red | blue | green | yellow | white | black | purple | pink | brown | silver
  kid kids: student; students | child; children | pupil; pupils | camper; campers | scout; scouts | player; players
  pal: brother | sister | cousin | friend | neighbor | classmate | uncle | aunt
  shop: shop | store | market stall | supermarket | school store | corner shop
  day next_day third_day: Monday; Tuesday; Wednesday | Tuesday; Wednesday; Thursday | Wednesday; Thursday; Friday | Thursday; Friday; Saturday | Friday; Saturday; Sunday
  car: car | train | bus | truck | van | motorcycle
  dist speed one_dist: miles; miles per hour; mile | kilometers; kilometers per hour; kilometer | km; km/h; km | miles; mph; mile
  len one_len: cm; cm | meters; meter | feet; foot | inches; inch | centimeters; centimeter | m; m | yards; yard
  long one_long: meters; meter | feet; foot | yards; yard | m; meter
  rope: rope | ribbon | wire | board | pipe | string | cable | plank
  stuff: flour | sugar | rice | oats | cocoa | beans
  drink: juice | milk | lemonade | water | soup | tea
  crop: apples | grapes | cherries | potatoes | tomatoes | cheese | coffee | walnuts | rice
  mass one_mass: kilograms; kilogram | pounds; pound | kg; kg
  vol one_vol: liters; liter | gallons; gallon
  venue: theater | stadium | cinema | concert hall | school hall | auditorium
  event: concert | school play | football game | fair | talent show | charity dinner | movie | circus
  sport: soccer | tennis | chess | basketball | hockey | volleyball | baseball
  plot: garden | field | playground | yard | patio | lawn | parking lot | room
  job: paint a fence | mow a lawn | clean the garage | tile a floor | weed the garden | wash the windows | sort the mail | rake the yard | build a wall
  v: x | x | x | x | x | x | x | y | n | a | m | t | k | b | p
  frac: 1/2 | 1/3 | 2/3 | 1/4 | 3/4 | 1/5 | 2/5 | 3/5 | 4/5 | 1/6 | 5/6 | 1/8 | 3/8 | 5/8 | 7/8 | 3/10 | 7/10 | 2/7 | 3/7 | 4/9 | 5/12
  small: 1/2 | 1/3 | 1/4 | 1/5 | 2/5 | 1/6 | 1/8 | 3/8 | 3/10 | 2/9
  mixed: 3/2 | 5/2 | 7/2 | 9/2 | 4/3 | 5/3 | 7/3 | 8/3 | 5/4 | 7/4 | 9/4 | 11/4 | 13/4 | 15/4 | 12/5 | 17/8 | 23/6
  pct: 5 | 10 | 15 | 20 | 25 | 30 | 35 | 40 | 45 | 50 | 60 | 12 | 8
  ratio_a ratio_b: 1; 2 | 1; 3 | 2; 3 | 1; 4 | 3; 4 | 2; 5 | 3; 5 | 4; 5 | 5; 6 | 2; 7 | 3; 7 | 4; 7 | 5; 7 | 3; 8 | 5; 8 | 4; 9 | 7; 9 | 7; 11
  all: in all | altogether | in total
  find: find | find | determine | work out | calculate
  calc: what is | what is | what's | calculate | find | work out | compute | evaluate | how much is
  num: the number
  a_number: a number | a number | a number | a number | a certain number | some number | an unknown number
  eq: is | is | is | equals | is equal to
  numbers: numbers | numbers | numbers | integers | whole numbers
  larger smaller: larger; smaller | larger; smaller | greater; lesser | bigger; smaller
  prob: what is the probability | what is the probability | find the probability | what is the chance | what's the probability | calculate the probability
  ways: in how many ways can | in how many different ways can | how many ways can
  opening: "Help: | Question: | Please solve this. | Homework question: | I need help with this one. | Quick question: | Can you solve this? | Word problem: | Hi! | Solve this: | Here is a problem from my book."
  closing: Thanks! | Please help. | Show your work. | Thank you. | I am stuck. | Explain your answer.
  # An irrelevant sentence, a pattern that the question must match, and words of the story that rule it out.
  aside needs bars: >-
    {name} is {8..15} years old.; .; old|age|year|born|invest|loan|salary|driv |
    {name} lives at number {11..98} on {his} street.; .; street|house|number |
    It is {15..31} degrees outside.; .; degree|temperature|angle|° |
    {name} is in grade {3..8}.; .; grade|old|age|invest|loan|salary|driv|earn|work|pay |
    {name} has {2..4} [cats|dogs|goldfish].; .; pet|cat|dog|animal|fish|leg |
    The date is [March|June|October] {2..28}.; .; day|week|month|year |
    {name} also has {3..60} {things7}.; many (more )?{things}; zzz |
    {name7} has {3..60} {things7}.; many (more )?{things}.*{name}; zzz |
    {name} also has {3..30} {foods7}.; many (more )?{foods}; zzz |
    A {food7} costs {20..95} cents.; many (more )?{things}; cost|cent|\$ |
    There are also {3..40} {things7} on a shelf nearby.; many (more )?{things}; shel |
    The shop is {2..9} blocks from {name}'s home.; spend|pay|change; block|walk
rules:
  times:
    let: K=3..6
    say: |
      twice => 2
      twice => 2
      three times => 3
      four times => 4
      {K} times => K
      {K} times => K
  part:
    let: F/={frac}
    say: |
      half [of|] => (1/2)
      [one third|a third|one-third] of => (1/3)
      [a quarter|one fourth|one-fourth] of => (1/4)
      {F} of => F
      {F} of => F

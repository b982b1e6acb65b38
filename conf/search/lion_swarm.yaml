name: lion_swarm
fitness: accuracy
trials: ${search.by_budget.${budget}.trials}
population: ${search.by_budget.${budget}.population}
by_budget:
  smoke: {trials: 4, population: 3}
  quick: {trials: 12, population: 4}
  paper: {trials: 100, population: 10}

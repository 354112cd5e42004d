package programs

var gitPrograms = []Program{}

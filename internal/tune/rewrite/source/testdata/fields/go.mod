module fields

go 1.22

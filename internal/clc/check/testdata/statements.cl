int f(int i, float x, int2 v) {
	for (int j = 0, k; j < i; j++) {
		int j = 1;
		if (x) continue; else break;
	}
	switch (i) {
		int hidden;
	case 0 ... 3:
	case 'a':
		do {
	default:
			i--;
		} while (i > 0);
		break;
	}
	goto inside;
	while (i) {
	inside:
		i = ({ if (i) goto out; 0; });
	}
out:
	break; /* ERROR "'break' statement not in loop or switch" */
	switch (i) { default: continue; } /* ERROR "'continue' statement not in loop" */
	case 1:; /* ERROR "'case' statement not in switch" */
	switch (x) {} /* ERROR "requires expression of integer type" */
	switch (i) { case i:; } /* ERROR "not an integer constant" */
	switch (i) { case 1: case 2 - 1:; } /* ERROR "duplicate case value '1'" */
	switch (i) { case 1 ... 5: case 3:; } /* ERROR "duplicate case value '3'" */
	switch (i) { default: default:; } /* ERROR "multiple default labels" */
	if (v) {} /* ERROR "requires expression of scalar type" */
	goto nowhere; /* ERROR "undeclared label 'nowhere'" */
	out:; /* ERROR "redefinition of label 'out'" */
	goto within; i = ({ within: 1; }); /* ERROR "into a statement expression" */
	for (int j = 0;;) {} j++; /* ERROR "undeclared identifier 'j'" */
	return; /* ERROR "should return a value" */
	return v; /* ERROR "incompatible result type" */
	return i;
}

void nothing(void) {}
kernel void k(global int *p) {
	*p = f(*p, 1, 2);
	return 1; /* ERROR "should not return a value" */
	return nothing();
}

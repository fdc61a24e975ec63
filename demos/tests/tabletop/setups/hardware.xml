<?xml version="1.0" encoding="UTF-8"?>
<tabletop xmlns="http://synapse.cs.umd.edu/tabletop-xml">
    <!-- A pin that hangs down from its origin. Its colour comes from whatever uses it. -->
    <def name="pin">
        <var name="place" value="(0, 0, 0)"/>
        <var name="turn" value="(0, 0, 0)"/>
        <var name="into" value=""/>
        <var name="turns" value="0"/>
        <composite location="$place$" rotation="$turn$" color="$paint$">
            <cylinder radius="$gauge/2$" yspan="$reach$" location="(0, 0, -$reach/2$)" rotation="(90, 0, 0)"/>
            <guestBondPoint id="tip" type="thread" location="(0, 0, $-reach$)"
                initBondHostId="$into$" initBondTightness="$turns$"/>
        </composite>
    </def>
    <def name="thread">
        <var name="place" value="(0, 0, 0)"/>
        <var name="turn" value="(0, 0, 0)"/>
        <var name="pitch" value="$reach / 3$"/>
        <hostBondPoint id="$socket$" type="thread" location="$place$" rotation="$turn$">
            <tightness location="(0, 0, $-pitch$)" rotation="(0, 0, 45)"/>
            <tightness location="(0, 0, $-2*pitch$)" rotation="(0, 0, 90)"/>
            <tightness location="(0, 0, $-(pitch + 2*pitch)$)" rotation="(0, 0, 135)"/>
        </hostBondPoint>
    </def>
    <def name="die">
        <var name="place" value="($x$, 0, 0.5)"/>
        <var name="x" value="0"/>
        <var name="paint" value="#62a5e8"/>
        <var name="gauge" value="0.2"/>
        <var name="reach" value="0.3"/>
        <composite id="die" location="$place$" color="$paint$">
            <block/>
            <instance def="pin"><var name="place" value="(0.5, 0, 0)"/><var name="turn" value="(0, -90, 0)"/></instance>
            <instance def="pin"><var name="place" value="(-0.5, 0, 0)"/><var name="turn" value="(0, 90, 0)"/></instance>
            <instance def="thread"><var name="socket" value="top"/><var name="place" value="(0, 0, 0.5)"/></instance>
            <instance def="thread">
                <var name="socket" value="front"/>
                <var name="place" value="(0, -0.5, 0)"/>
                <var name="turn" value="(90, 0, 0)"/>
            </instance>
        </composite>
    </def>
</tabletop>
